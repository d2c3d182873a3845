/* What a user does to a window. */
#ifndef PLATFORM_EVENTS_H
#define PLATFORM_EVENTS_H

#include <stdbool.h>

/* A key is its unshifted ASCII character, or one of these. */
enum {
    KEY_BACKSPACE = '\b',
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_ESCAPE = 27,
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_SHIFT,
    KEY_F1,
    KEY_COUNT = KEY_F1 + 12,
};

#define KEY_F(n) (KEY_F1 - 1 + (n))

/* Above every key, so that a chord is `key | modifiers`. */
enum { WITH_SHIFT = 1 << 8, WITH_CTRL = 1 << 9, WITH_ALT = 1 << 10 };

typedef enum pointer_button {
    BUTTON_NONE,
    BUTTON_LEFT,
    BUTTON_MIDDLE,
    BUTTON_RIGHT
} pointer_button;

typedef enum event_kind {
    EVENT_KEY_DOWN,
    EVENT_KEY_UP,
    EVENT_POINTER_MOVE,
    EVENT_BUTTON_DOWN,
    EVENT_BUTTON_UP,
    EVENT_WHEEL,
    EVENT_DROP,
    EVENT_FOCUS_LOST,
    EVENT_HIDDEN,
    EVENT_EXPOSED, /* shown again, resized or uncovered: the pixels must be drawn anew */
    EVENT_QUIT,
    EVENT_TERMINATE, /* a signal: there may be nobody to answer a question */
} event_kind;

typedef struct event {
    event_kind kind;
    int key, modifiers;
    bool is_repeat;
    int x, y; /* pixels, for moves and buttons; absolute, as a virtual machine's pointer is */
    pointer_button button;
    double wheel;     /* notches away from the user */
    const char *path; /* the file that was dropped */
} event;

#endif
