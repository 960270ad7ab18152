/* The C API as a C compiler sees it. */
#include <kernport/kernport.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: not true: %s\nlast error: %s\n", line, condition,
          kernport_last_error()->message);
  exit(EXIT_FAILURE);
}

static int refused_naming(kernport_status status, const char* word) {
  const kernport_error* error = kernport_last_error();
  return status == KERNPORT_BAD_INPUT && error->status == status && strstr(error->message, word);
}

static const char text[] =
    "field count : i32[2]\n"
    "param stride : i32 = 1\n"
    "kernel add { count += stride }\n"
    "kernel measure { reduce total = sum(count) }\n"
    "step { add }\n"
    "finish { measure }\n";
static const int64_t shape[] = {2, 3};

static void a_program_describes_itself(void) {
  kernport_program* program = NULL;
  kernport_program_info info = {.struct_size = sizeof info};
  kernport_field_info field = {.struct_size = sizeof field};
  CHECK(kernport_program_parse(text, strlen(text), NULL, &program) == KERNPORT_OK);
  CHECK(kernport_program_describe(program, &info) == KERNPORT_OK);
  CHECK(info.rank == 2 && info.field_count == 1 && info.kernel_count == 2);
  CHECK(kernport_program_field(program, 0, &field) == KERNPORT_OK);
  CHECK(strcmp(field.name, "count") == 0 && strcmp(kernport_type_name(field.type), "i32") == 0);
  CHECK(kernport_program_field(program, 1, &field) == KERNPORT_BAD_INPUT);
  kernport_program_release(program);
}

static void a_simulation_runs(void) {
  kernport_simulation* sim = NULL;
  int32_t count[6] = {0, 1, 2, 3, 4, 5};
  kernport_scalar total;
  CHECK(kernport_load(text, shape, 2, &sim) == KERNPORT_OK);
  CHECK(kernport_simulation_write(sim, "count", KERNPORT_I32, count, 6) == KERNPORT_OK);
  CHECK(kernport_simulation_set(sim, "stride", 10) == KERNPORT_OK);
  CHECK(kernport_simulation_run(sim, 2) == KERNPORT_OK);
  CHECK(kernport_simulation_read(sim, "count", KERNPORT_I32, count, 6) == KERNPORT_OK);
  CHECK(count[0] == 20 && count[5] == 25);
  CHECK(kernport_simulation_get_scalar(sim, "total", &total) == KERNPORT_OK);
  CHECK(total.type == KERNPORT_I32 && total.as.integer == 135);
  kernport_simulation_release(sim);
}

static void a_kernel_runs_on_an_array(void) {
  kernport_simulation* sim = NULL;
  kernport_simulation_info info = {.struct_size = sizeof info};
  kernport_queue* queue = NULL;
  kernport_array array = {.struct_size = sizeof array};
  kernport_array row = {.struct_size = sizeof row};
  const kernport_slice last = {.start = -1};
  const kernport_scalar seven = {KERNPORT_F64, {7}};
  int32_t count[6] = {0};
  CHECK(kernport_load(text, shape, 2, &sim) == KERNPORT_OK);
  CHECK(kernport_simulation_describe(sim, &info) == KERNPORT_OK);
  CHECK(kernport_queue_create(info.device, &queue) == KERNPORT_OK);
  CHECK(kernport_queue_device(queue) == info.device);
  CHECK(kernport_array_zeros(queue, KERNPORT_I32, shape, 2, NULL, &array) == KERNPORT_OK);
  CHECK(kernport_simulation_use_queue(sim, queue) == KERNPORT_OK);
  CHECK(kernport_simulation_bind_array(sim, "count", &array) == KERNPORT_OK);
  CHECK(kernport_array_slice(&array, &last, 1, &row) == KERNPORT_OK);
  CHECK(kernport_array_fill(queue, &row, &seven) == KERNPORT_OK);
  CHECK(kernport_simulation_call(sim, "add") == KERNPORT_OK);
  CHECK(kernport_array_download(queue, &array, KERNPORT_I32, count, 6, NULL) == KERNPORT_OK);
  CHECK(count[2] == 1 && count[3] == 8);
  CHECK(refused_naming(kernport_array_fill(queue, NULL, &seven), "array"));
  kernport_buffer_release(array.buffer);
  kernport_queue_release(queue);
  kernport_simulation_release(sim);
}

static void a_program_ends_by_itself_and_keeps_records(void) {
  kernport_simulation* sim = NULL;
  kernport_simulation_info info = {.struct_size = sizeof info};
  kernport_record_info record = {.struct_size = sizeof record};
  int32_t rows[3] = {0};
  CHECK(kernport_load("field u : f32[1]; state n : i32 = 1; step until n > 5 { n *= 2; record n }",
                      shape, 1, &sim) == KERNPORT_OK);
  CHECK(kernport_simulation_run(sim, 100) == KERNPORT_OK);
  CHECK(kernport_simulation_describe(sim, &info) == KERNPORT_OK);
  CHECK(info.has_ended == 1 && info.iteration == 3);
  CHECK(kernport_record_describe(sim, "n", &record) == KERNPORT_OK && record.rows == 3);
  CHECK(kernport_record_read(sim, "n", KERNPORT_I32, 0, rows, 3) == KERNPORT_OK);
  CHECK(rows[0] == 2 && rows[2] == 8);
  CHECK(refused_naming(kernport_record_read(sim, "n", KERNPORT_I32, 0, NULL, 3), "out_data"));
  kernport_simulation_release(sim);
}

static int32_t count_and_stop(void* calls, uint64_t done, uint64_t total) {
  ++*(int*)calls;
  return done < total;
}

static void a_progress_function_cancels_until_it_is_removed(void) {
  kernport_simulation* sim = NULL;
  int calls = 0;
  CHECK(kernport_load(text, shape, 2, &sim) == KERNPORT_OK);
  CHECK(kernport_simulation_on_progress(sim, count_and_stop, &calls) == KERNPORT_OK);
  CHECK(kernport_simulation_run(sim, 5) == KERNPORT_CANCELLED);
  CHECK(kernport_simulation_on_progress(sim, NULL, NULL) == KERNPORT_OK);
  CHECK(kernport_simulation_run(sim, 5) == KERNPORT_OK);
  CHECK(calls == 1);
  kernport_simulation_release(sim);
}

static void mistakes_are_statuses_with_messages(void) {
  kernport_simulation* sim = NULL;
  int32_t count[6] = {0};
  CHECK(refused_naming(kernport_load("field u : f33[1]", shape, 1, &sim), "f33"));
  CHECK(kernport_load(NULL, shape, 2, &sim) == KERNPORT_BAD_INPUT);
  CHECK(kernport_load(text, NULL, 2, &sim) == KERNPORT_BAD_INPUT);
  CHECK(kernport_load(text, shape, 2, NULL) == KERNPORT_BAD_INPUT);
  CHECK(sim == NULL);
  CHECK(kernport_simulation_run(NULL, 1) == KERNPORT_BAD_INPUT);

  CHECK(kernport_load(text, shape, 2, &sim) == KERNPORT_OK);
  CHECK(refused_naming(kernport_simulation_read(sim, "cuont", KERNPORT_I32, count, 6), "count"));
  CHECK(kernport_simulation_read(sim, NULL, KERNPORT_I32, count, 6) == KERNPORT_BAD_INPUT);
  CHECK(kernport_simulation_read(sim, "count", 99, count, 6) == KERNPORT_BAD_INPUT);
  CHECK(kernport_simulation_read(sim, "count", KERNPORT_I32, NULL, 6) == KERNPORT_BAD_INPUT);
  CHECK(kernport_simulation_get(sim, "stride", NULL) == KERNPORT_BAD_INPUT);
  kernport_simulation_release(sim);
  kernport_simulation_release(NULL);
}

static void the_headers_have_the_version_of_the_library(void) {
  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", KERNPORT_VERSION_MAJOR, KERNPORT_VERSION_MINOR,
           KERNPORT_VERSION_PATCH);
  CHECK(strcmp(version, kernport_version()) == 0);
}

int main(void) {
  the_headers_have_the_version_of_the_library();
  a_program_describes_itself();
  a_simulation_runs();
  a_kernel_runs_on_an_array();
  a_program_ends_by_itself_and_keeps_records();
  a_progress_function_cancels_until_it_is_removed();
  mistakes_are_statuses_with_messages();
  puts("passed");
  return EXIT_SUCCESS;
}
