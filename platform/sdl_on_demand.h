/* SDL2, loaded when a window is first wanted. On Linux it brings some fifty libraries with it,
 * which would cost every other command 5 MB and 5 ms, and keep the program off a server that lacks
 * them. A function that is missing from the list below fails to link. */
#ifndef PLATFORM_SDL_ON_DEMAND_H
#define PLATFORM_SDL_ON_DEMAND_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdbool.h>

#ifndef SDL_LIBRARY

static inline bool sdl_load(void)
{
    return true;
}

#else

#include <dlfcn.h>

static void *sdl_library;

/* Call it before any of SDL's functions. */
static inline bool sdl_load(void)
{
    sdl_library = dlopen(SDL_LIBRARY, RTLD_LAZY);
    return sdl_library != NULL;
}

#define ON_DEMAND(name) ((__typeof__(name) *)dlsym(sdl_library, #name))
#define SDL_CreateRGBSurfaceWithFormat ON_DEMAND(SDL_CreateRGBSurfaceWithFormat)
#define SDL_CreateWindow ON_DEMAND(SDL_CreateWindow)
#define SDL_FreeSurface ON_DEMAND(SDL_FreeSurface)
#define SDL_GetCurrentVideoDriver ON_DEMAND(SDL_GetCurrentVideoDriver)
#define SDL_GetDesktopDisplayMode ON_DEMAND(SDL_GetDesktopDisplayMode)
#define SDL_GetDisplayUsableBounds ON_DEMAND(SDL_GetDisplayUsableBounds)
#define SDL_GetError ON_DEMAND(SDL_GetError)
#define SDL_GetModState ON_DEMAND(SDL_GetModState)
#define SDL_GetNumVideoDrivers ON_DEMAND(SDL_GetNumVideoDrivers)
#define SDL_GetVideoDriver ON_DEMAND(SDL_GetVideoDriver)
#define SDL_GetWindowDisplayIndex ON_DEMAND(SDL_GetWindowDisplayIndex)
#define SDL_GetWindowFlags ON_DEMAND(SDL_GetWindowFlags)
#define SDL_GetWindowFromID ON_DEMAND(SDL_GetWindowFromID)
#define SDL_GetWindowSurface ON_DEMAND(SDL_GetWindowSurface)
#define SDL_GetWindowTitle ON_DEMAND(SDL_GetWindowTitle)
#define SDL_Init ON_DEMAND(SDL_Init)
#define SDL_PollEvent ON_DEMAND(SDL_PollEvent)
#define SDL_Quit ON_DEMAND(SDL_Quit)
#define SDL_SetClipboardText ON_DEMAND(SDL_SetClipboardText)
#define SDL_SetHint ON_DEMAND(SDL_SetHint)
#define SDL_SetMainReady ON_DEMAND(SDL_SetMainReady)
#define SDL_SetWindowFullscreen ON_DEMAND(SDL_SetWindowFullscreen)
#define SDL_SetWindowTitle ON_DEMAND(SDL_SetWindowTitle)
#define SDL_StopTextInput ON_DEMAND(SDL_StopTextInput)
#define SDL_UpdateWindowSurface ON_DEMAND(SDL_UpdateWindowSurface)
#define SDL_UpperBlit ON_DEMAND(SDL_UpperBlit)
#define SDL_WaitEvent ON_DEMAND(SDL_WaitEvent)
#define SDL_WaitEventTimeout ON_DEMAND(SDL_WaitEventTimeout)
#define SDL_free ON_DEMAND(SDL_free)
#define SDL_getenv ON_DEMAND(SDL_getenv)
#define SDL_strlcat ON_DEMAND(SDL_strlcat)

#endif
#endif
