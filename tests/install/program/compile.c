/* Compiles its argument on the default device, and says why not. */
#include <kernport/kernport.h>
#include <stdio.h>

int main(int count, char** words) {
  const kernport_source source = {.struct_size = sizeof source, .text = words[count - 1]};
  kernport_device* device = NULL;
  kernport_module* module = NULL;
  kernport_status status = kernport_device_open(NULL, &device);
  if (status == KERNPORT_OK) status = kernport_module_compile(device, &source, &module);
  if (status != KERNPORT_OK)
    printf("%s\n%s", kernport_last_error()->message, kernport_last_error()->log);
  kernport_module_release(module);
  kernport_device_release(device);
  return status;
}
