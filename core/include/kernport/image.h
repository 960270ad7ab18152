/* Images ("image/1"): memory that kernels sample through textures and write through surfaces.
 * docs/backends.md shows how a kernel takes a view. */
#ifndef KERNPORT_IMAGE_H
#define KERNPORT_IMAGE_H

#include <kernport/runtime.h>

typedef struct kernport_image kernport_image;

KERNPORT_FALLIBLE kernport_status kernport_image_create(kernport_device* device,
                                                        const kernport_image_format* format,
                                                        kernport_image** out_image);
KERNPORT_API void kernport_image_retain(kernport_image* image);
KERNPORT_API void kernport_image_release(kernport_image* image);
KERNPORT_FALLIBLE kernport_status kernport_image_describe(kernport_image* image,
                                                          kernport_image_format* out_format);

/* Views, to pass to kernels. `sampling` may be NULL. */
KERNPORT_FALLIBLE kernport_status kernport_image_texture(kernport_image* image,
                                                         const kernport_sampling* sampling,
                                                         kernport_view** out_view);
KERNPORT_FALLIBLE kernport_status kernport_image_surface(kernport_image* image,
                                                         kernport_view** out_view);
KERNPORT_API void kernport_view_retain(kernport_view* view);
KERNPORT_API void kernport_view_release(kernport_view* view);

/* These copy the whole image. Outside it, its texels lie with no gaps. */
KERNPORT_FALLIBLE kernport_status kernport_queue_copy_to_image(kernport_queue* queue,
                                                               kernport_image* to,
                                                               kernport_buffer* from,
                                                               uint64_t from_offset);
KERNPORT_FALLIBLE kernport_status kernport_queue_copy_from_image(kernport_queue* queue,
                                                                 kernport_buffer* to,
                                                                 uint64_t to_offset,
                                                                 kernport_image* from);
/* These two wait until the copy has ended. */
KERNPORT_FALLIBLE kernport_status kernport_queue_write_image(kernport_queue* queue,
                                                             kernport_image* to, const void* from,
                                                             uint64_t size);
KERNPORT_FALLIBLE kernport_status kernport_queue_read_image(kernport_queue* queue, void* to,
                                                            kernport_image* from, uint64_t size);

#endif
