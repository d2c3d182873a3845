#include "app/progress.h"

#include "platform/clock.h"
#include "platform/files.h"

enum { BAR_WIDTH = 24, LINE_WIDTH = 72 };

progress progress_start(const char *unit, int total)
{
    uint64_t now = clock_now();
    return (progress){unit, total, now, now, is_terminal(stderr)};
}

void progress_update(progress *p, int done)
{
    if (!p->is_wanted || done < 1 || done >= p->total)
        return;
    uint64_t now = clock_now();
    if (now - p->last_shown < 200 * MILLISECOND)
        return;
    p->last_shown = now;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = (int64_t)i * p->total < (int64_t)done * BAR_WIDTH ? '#' : '-';
    uint64_t left = (now - p->start) / MILLISECOND * (uint64_t)(p->total - done) / (uint64_t)done;
    unsigned long seconds = (unsigned long)((left + 999) / 1000);
    fprintf(stderr, "\r[%s] %d of %d %s, %lu:%02lu left  ", bar, done, p->total, p->unit,
            seconds / 60, seconds % 60);
}

void progress_finish(const progress *p)
{
    if (p->last_shown != p->start)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
