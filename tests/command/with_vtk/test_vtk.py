"""VTK's own readers open what the command writes."""

import importlib
import os
from pathlib import Path

import numpy as np
import pytest

need = importlib.import_module if os.environ.get("CI") else pytest.importorskip
xml = need("vtkmodules.vtkIOXML")
parsers = need("vtkmodules.vtkIOXMLParser")


def read_image(path):
    reader = xml.vtkXMLImageDataReader()
    assert reader.CanReadFile(str(path))
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def values_in(image, name):
    return np.array(memoryview(image.GetPointData().GetArray(name)))


@pytest.mark.parametrize(
    "cell", ["f16", "bf16", "f32", "f64", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"]
)
def test_each_cell_is_a_point_with_the_last_axis_as_x(kernport, cell):
    values = np.arange(24).reshape(2, 3, 4)
    kernport.convert(values, f"{cell}[3]", "u.vti")
    image = read_image("u.vti")
    assert image.GetDimensions() == (4, 3, 2)
    assert image.GetScalarComponentAsDouble(3, 1, 0, 0) == values[0, 1, 3]
    np.testing.assert_array_equal(values_in(image, "u"), values.ravel())


def test_three_components_are_vectors(kernport):
    values = np.random.default_rng(1).normal(size=(5, 7, 3))
    kernport.convert(values, "f64[2](3)", "u.vti")
    image = read_image("u.vti")
    assert image.GetPointData().GetVectors().GetTuple(7 + 2) == tuple(values[1, 2])


def test_arrays_and_other_grids_keep_their_own_shapes(kernport):
    text = """
        grid coarse = [extent(0) // 2, extent(1) // 2]
        field u : f32[2]
        field e : f32[coarse]
        array bins : u32[5]
    """
    kernport.run(text, "--shape=4x6", "--out=e=e.vti", "--out=bins=bins.vti")
    assert read_image("e.vti").GetDimensions() == (3, 2, 1)
    assert read_image("bins.vti").GetDimensions() == (5, 1, 1)


def test_a_series_lists_frames_that_hold_their_steps(kernport):
    text = "field ρ : f32[2]\nkernel k { ρ += index(1) }"
    Path("out").mkdir()
    kernport.run(text, "--shape=2x3", "--steps=7", "--out-every=2", '--out=ρ=out/<ρ> & "q".pvd')

    parser = parsers.vtkXMLDataParser()
    parser.SetFileName('out/<ρ> & "q".pvd')
    assert parser.Parse()
    assert parser.GetRootElement().GetAttribute("type") == "Collection"
    listed = parser.GetRootElement().FindNestedElementWithName("Collection")
    frames = [listed.GetNestedElement(at) for at in range(listed.GetNumberOfNestedElements())]
    assert [frame.GetAttribute("timestep") for frame in frames] == ["2", "4", "6"]
    for step, frame in zip((2, 4, 6), frames, strict=True):
        image = read_image(Path("out", frame.GetAttribute("file")))
        assert values_in(image, "ρ").tolist() == [0, step, 2 * step] * 2
