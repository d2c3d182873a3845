/* A game loop in SDL2: the arrow keys carry a lamp round a gem, whose shadow swings over the floor.
 * A number on the command line stops it after that many frames.
 *
 *     cc game_loop.c $(pkg-config --cflags --libs fixel sdl2) -lm && ./a.out */
#include <SDL.h>
#include <fixel.h>

#include <math.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 480 };
enum { FLOOR, GEM, LAMP }; /* the meshes, and then the light */

static fx_scene *build_scene(fx_error *err)
{
    static const float floor[] = {-9, 0, 9, 9, 0, 9, 9, 0, -9, -9, 0, 9, 9, 0, -9, -9, 0, -9};
    static const float gem[] = {0, 1, 0, 0, -1, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, 0, 0, 1};
    static const uint32_t faces[] = {0, 2, 3, 0, 3, 4, 0, 4, 5, 0, 5, 2,
                                     1, 3, 2, 1, 4, 3, 1, 5, 4, 1, 2, 5};
    const fx_mesh_desc meshes[] = {
        [FLOOR] = {.vertex_count = 6, .positions = floor, .smoothness = 0.3f},
        [GEM] = {.vertex_count = 6,
                 .positions = gem,
                 .index_count = 24,
                 .indices = faces,
                 .color = {0.1f, 0.7f, 0.4f, 1},
                 .smoothness = 0.8f},
    };
    const fx_light_desc lamp = {.color = {30, 24, 16}};
    return fx_scene_create(
        &(fx_parts_desc){.mesh_count = 2, .meshes = meshes, .light_count = 1, .lights = &lamp},
        err);
}

static bool play(SDL_Window *window, SDL_Surface *picture, fx_renderer *renderer,
                 const fx_scene *scene, int frames, fx_error *err)
{
    fx_placement places[] = {{.movable = GEM, .position = {0, 1, 0}},
                             {.movable = LAMP, .position = {2, 3, 2}}};
    fx_shot shot = fx_scene_default_shot(scene);
    shot.has_camera = true;
    shot.camera =
        (fx_camera){.eye = {0, 4, 7}, .target = {0, 0.5, 0}, .up = {0, 1, 0}, .fov_degrees = 45};
    shot.placement_count = 2;
    shot.placements = places;
    fx_target target = {
        .pixels = picture->pixels, .width = WIDTH, .height = HEIGHT, .pitch = picture->pitch / 4};
    for (int frame = 1; !SDL_QuitRequested() && (!frames || frame <= frames); frame++) {
        double now = SDL_GetTicks() / 1000.0, step = 4 * (now - shot.time);
        const Uint8 *held = SDL_GetKeyboardState(NULL);
        SDL_FlushEvents(SDL_QUIT + 1, SDL_LASTEVENT);
        places[1].position[0] += step * (held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]);
        places[1].position[2] += step * (held[SDL_SCANCODE_DOWN] - held[SDL_SCANCODE_UP]);
        places[0].rotation[1] = (float)sin(now / 2);
        places[0].rotation[3] = (float)cos(now / 2);
        shot.time = now;
        if (!fx_render(renderer, scene, &shot, &target, err))
            return false;
        SDL_BlitSurface(picture, NULL, SDL_GetWindowSurface(window), NULL);
        SDL_UpdateWindowSurface(window);
        SDL_Delay(10);
    }
    return true;
}

int main(int argc, char **argv)
{
    SDL_Init(SDL_INIT_VIDEO);                  /* if it fails, so does the window */
    SDL_EventState(SDL_DROPFILE, SDL_DISABLE); /* these two would have to be freed */
    SDL_EventState(SDL_DROPTEXT, SDL_DISABLE);
    SDL_Window *window =
        SDL_CreateWindow("Fixel", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, 0);
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    if (!window || !picture) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    fx_error err;
    fx_scene *scene = build_scene(&err);
    fx_renderer *renderer = scene ? fx_renderer_create(&(fx_renderer_desc){0}, &err) : NULL;
    bool ok =
        renderer && play(window, picture, renderer, scene, argc > 1 ? SDL_atoi(argv[1]) : 0, &err);
    if (!ok)
        fprintf(stderr, "%s\n", err.message);
    fx_renderer_destroy(renderer);
    fx_scene_destroy(scene);
    SDL_FreeSurface(picture);
    SDL_Quit();
    return !ok;
}
