/* Draws a Shadertoy shader on four threads, with no compiler at run time.
 *
 *     lanepipe compile examples/shaders/ripples.glsl --emit obj -o shader.o
 *     lanepipe compile examples/shaders/ripples.glsl --emit header -o shader.h
 *     cc -I. -pthread examples/c/draw.c shader.o -o draw
 *     ./draw > ripples.pam
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "shader.h"

enum { WIDTH = 640, HEIGHT = 360, THREADS = 4 };

static struct lanepipe_State state;
static struct shader_Uniforms uniforms;
static uint32_t pixels[HEIGHT][WIDTH];

static void *shade(void *job) {
    void *scratch = malloc(shader_scratch_size);
    if (!scratch || shader_shade(&state, &uniforms, job, NULL, scratch) != LANEPIPE_DONE) abort();
    free(scratch);
    return NULL;
}

int main(void) {
    shader_init(&state, &uniforms);
    uniforms.iResolution[0] = state.viewport.width = WIDTH;
    uniforms.iResolution[1] = state.viewport.height = HEIGHT;
    uniforms.iTime = 3.0f;

    pthread_t threads[THREADS];
    struct shader_Job jobs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        /* Row 0 is the bottom one, and a file has the top one first. */
        jobs[i] = (struct shader_Job){
            .color = {.pixels = pixels[HEIGHT - 1], .pitch = -WIDTH},
            .y = i * (HEIGHT / THREADS),
            .width = WIDTH,
            .height = HEIGHT / THREADS,
        };
        if (pthread_create(&threads[i], NULL, shade, &jobs[i]) != 0) abort();
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);

    printf("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH, HEIGHT);
    return fwrite(pixels, sizeof pixels, 1, stdout) == 1 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
