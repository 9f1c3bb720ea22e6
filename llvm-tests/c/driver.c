/* Draws a picture with an emitted object, and writes its words to standard output with the top row first.
 * Standard input holds the number of frames to draw, and then words for setup.h to use as texels. */
#include <unistd.h>

#include "shader.h"

enum { CAPACITY = 1 << 22, GUARD = 0x5a5a5a5a };

static struct lanepipe_State state;
static struct shader_Uniforms uniforms;
static struct shader_Job job;
static uint32_t input[CAPACITY], memory[CAPACITY], depths[CAPACITY], scratch[CAPACITY];
static volatile uint32_t stop;

/* Where the picture is cut into four rectangles. */
static int32_t cut_x, cut_y;

static void set_up(void) {
    const uint32_t *texels = input + 1;
    (void)texels;
#include "setup.h"
}

static uint32_t draw(int32_t width, int32_t height) {
    uint32_t status = LANEPIPE_DONE;
    for (int part = 0; part < 4; part++) {
        job.x = part & 1 ? cut_x : 0;
        job.y = part & 2 ? cut_y : 0;
        job.width = part & 1 ? width - cut_x : cut_x;
        job.height = part & 2 ? height - cut_y : cut_y;
        /* Scratch memory may have any alignment, and the stop flag may be absent. */
        status |= shader_shade(&state, &uniforms, &job, stop ? &stop : 0, (char *)scratch + 1);
    }
    return status;
}

int main(void) {
    for (ssize_t got = 1, total = 0; got > 0; total += got) {
        got = read(0, (char *)input + total, sizeof input - (size_t)total);
    }
    shader_init(&state, &uniforms);
    int32_t width = state.viewport.width, height = state.viewport.height;
    set_up();
    int32_t row = width * state.targets.colors[0].bits * state.targets.colors[0].channels / 32;

    /* A guard word lies on each side of each row, and a row of them on each side of the picture. */
    int32_t pitch = row + 1, words = (height + 2) * pitch;
    uint32_t *top = memory + pitch + 1;
    if (words > CAPACITY || shader_scratch_size >= sizeof scratch) return 100;
    for (int32_t i = 0; i < words; i++) memory[i] = GUARD;
    for (int32_t y = 0; y < height; y++) memset(top + y * pitch, 0, 4 * (size_t)row);
    job.color.pixels = top + (height - 1) * pitch;
    job.color.pitch = -pitch;
    job.depth_stencil.pixels = depths;
    job.depth_stencil.pitch = 2 * width;

    for (uint32_t frame = 0; frame < input[0]; frame++) {
        uint32_t status = draw(width, height);
        if (status != LANEPIPE_DONE) return (int)status;
    }
    for (int32_t i = 0; i < words; i++) {
        if ((i < pitch || i % pitch == 0 || i >= words - pitch) && memory[i] != GUARD) return 101;
    }
    for (int32_t y = 0; y < height; y++) {
        if (write(1, top + y * pitch, 4 * (size_t)row) != 4 * row) return 102;
    }
    return 0;
}
