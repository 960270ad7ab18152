"""The language's built-in functions, under its names. Several hide Python's own here."""

from . import calls as _calls
from . import expressions as _expressions
from . import nodes as _nodes

_all = _calls.functions

# General
select, clamp, abs, sign, min, max = _all("select clamp abs sign min max")
index, iteration, entry = _all("index iteration entry", "literals")
uniform, normal = _all("uniform normal", is_event=True)

# Floats
sqrt, rsqrt, cbrt, hypot, fma, mad, fdim = _all("sqrt rsqrt cbrt hypot fma mad fdim")
pow, powr, pown, rootn = _all("pow powr pown rootn")
exp, exp2, exp10, expm1 = _all("exp exp2 exp10 expm1")
log, log2, log10, log1p = _all("log log2 log10 log1p")
sin, cos, tan, sinh, cosh, tanh = _all("sin cos tan sinh cosh tanh")
asin, acos, atan, atan2 = _all("asin acos atan atan2")
asinh, acosh, atanh = _all("asinh acosh atanh")
sinpi, cospi, tanpi = _all("sinpi cospi tanpi")
asinpi, acospi, atanpi, atan2pi = _all("asinpi acospi atanpi atan2pi")
degrees, radians = _all("degrees radians")
erf, erfc, tgamma, lgamma = _all("erf erfc tgamma lgamma")
floor, ceil, trunc, round, rint = _all("floor ceil trunc round rint")
nearbyint, lrint, llrint = _all("nearbyint lrint llrint")
lround, llround = _all("lround llround")
fmod, remainder, fabs, fmin, fmax = _all("fmod remainder fabs fmin fmax")
minmag, maxmag, copysign = _all("minmag maxmag copysign")
nextafter, logb, ilogb = _all("nextafter logb ilogb")
ldexp, scalbn, scalbln = _all("ldexp scalbn scalbln")
mix, step_at, smoothstep = _all("mix step_at smoothstep")
fract, modf, frexp, frexp_exponent = _all("fract modf frexp frexp_exponent")
remquo_quotient, lgamma_sign = _all("remquo_quotient lgamma_sign")
isnan, isinf, isfinite = _all("isnan isinf isfinite")
isnormal, signbit = _all("isnormal signbit")
isequal, isnotequal, islessgreater = _all("isequal isnotequal islessgreater")
isless, islessequal = _all("isless islessequal")
isgreater, isgreaterequal = _all("isgreater isgreaterequal")
isordered, isunordered = _all("isordered isunordered")

# Integers and bits
abs_diff, add_sat, sub_sat, mad_sat = _all("abs_diff add_sat sub_sat mad_sat")
hadd, rhadd, mul_hi, mad_hi = _all("hadd rhadd mul_hi mad_hi")
mul24, mad24, clz, popcount = _all("mul24 mad24 clz popcount")
rotate, upsample, bitselect = _all("rotate upsample bitselect")
as_f16, as_bf16, as_f32, as_f64 = _all("as_f16 as_bf16 as_f32 as_f64")
as_i8, as_i16, as_i32, as_i64 = _all("as_i8 as_i16 as_i32 as_i64")
as_u8, as_u16, as_u32, as_u64 = _all("as_u8 as_u16 as_u32 as_u64")

# Fast math
fast_div, fast_recip, fast_pow = _all("fast_div fast_recip fast_pow")
fast_sqrt, fast_rsqrt = _all("fast_sqrt fast_rsqrt")
fast_exp, fast_exp2, fast_exp10 = _all("fast_exp fast_exp2 fast_exp10")
fast_log, fast_log2, fast_log10 = _all("fast_log fast_log2 fast_log10")
fast_sin, fast_cos, fast_tan = _all("fast_sin fast_cos fast_tan")

# Vectors and matrices
sum, product, any, all = _all("sum product any all")
dot, norm, cross, outer = _all("dot norm cross outer")
transpose, trace, det, inverse = _all("transpose trace det inverse")

# Differences
diff, upwind_diff = _all("diff upwind_diff", "literals")
forward_diff, backward_diff = _all("forward_diff backward_diff", "literals")
grad, div, curl, laplacian = _all("grad div curl laplacian", "literals")
face_grad, face_mean = _all("face_grad face_mean", "literals")
flux_div, cell_mean = _all("flux_div cell_mean", "literals")

# Sampling
sample_nearest, sample_linear = _all("sample_nearest sample_linear", "place")
sample_cubic, restrict, prolong = _all("sample_cubic restrict prolong", "place")

# Groups
local_index, group_index = _all("local_index group_index", "literals")
(subgroup_index,) = _all("subgroup_index", "literals")
subgroup_sum, subgroup_scan = _all("subgroup_sum subgroup_scan", is_event=True)
subgroup_min, subgroup_max = _all("subgroup_min subgroup_max", is_event=True)
subgroup_any, subgroup_all = _all("subgroup_any subgroup_all", is_event=True)
(subgroup_shuffle,) = _all("subgroup_shuffle", is_event=True)

_extent, _pi = _all("extent pi", "literals")
pi = _expressions.Expr(_nodes.Node(_pi.name, built_in=_pi.name))

# Python's `and`, `or` and `not` cannot be given a meaning.
logical_and = _expressions.infix("and", _nodes.Binding.AND)
logical_or = _expressions.infix("or", _nodes.Binding.OR)


def logical_not(value: _expressions.Value) -> _expressions.Expr:
    binding = _nodes.Binding.NOT
    return _expressions.Expr(
        _nodes.Node("not $", _expressions.nodes_of([value]), binding, (binding,))
    )


def extent(*of: _expressions.Value) -> _expressions.Expr:
    """`extent(axis)` of the kernel's grid, or `extent(u, axis)` of a field, an array or a grid."""
    if len(of) == 2 and isinstance(of[0], _expressions.Expr):
        # A length is no read, so no store can come between.
        return _extent(_expressions.Expr(of[0]._node), of[1])
    return _extent(*of)
