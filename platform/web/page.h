/* What the program asks of the page. worker.js has the other side. Text is UTF-8. */
#ifndef PLATFORM_WEB_PAGE_H
#define PLATFORM_WEB_PAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __wasm__
#define PAGE_IMPORT(name) __attribute__((import_module("page"), import_name(#name))) name
#define PAGE_EXPORT(name) __attribute__((export_name(name)))
#else /* for the linters */
#define PAGE_IMPORT(name) name
#define PAGE_EXPORT(name)
#endif

/* Goes back to the browser's loop by an exception, which leaves the C stack as it is. */
_Noreturn void PAGE_IMPORT(page_yield)(void);

/* The page's call from then on. Returns the milliseconds until the next, or infinity. */
PAGE_EXPORT("step") double page_step(int width, int height, int event_count);

/* A member of one of this step's events, as protocol.js names them; 0 or "" if it has none. */
double PAGE_IMPORT(page_event_number)(int index, const char *member);
void PAGE_IMPORT(page_event_text)(int index, const char *member, char *out, size_t size);

void PAGE_IMPORT(page_present)(const uint32_t *rgba, int width, int height);
void PAGE_IMPORT(page_set_title)(const char *title);
void PAGE_IMPORT(page_set_fullscreen)(bool is_fullscreen);
void PAGE_IMPORT(page_set_unsaved)(bool has_unsaved_work);
void PAGE_IMPORT(page_set_clipboard)(const char *text);

/* The files that were dropped or saved. The stamp is 0 if there is no such file. */
uint32_t PAGE_IMPORT(page_file_stamp)(const char *path);
double PAGE_IMPORT(page_file_size)(const char *path);
bool PAGE_IMPORT(page_file_read)(const char *path, uint8_t *out);

/* Adds to the file that is being written, and then names it, or with NULL throws it away. */
void PAGE_IMPORT(page_output_write)(const void *data, size_t size);
void PAGE_IMPORT(page_output_close)(const char *path);

#endif
