/* Which way a model faces. FBX says so. MD2, MD5 and IQM do not: their games face +X, but exporters
 * keep whatever way the figure was modelled, so that is read from the figure. */
#include <string.h>

#include "base/letters.h"
#include "io/assimp/importer.h"
#include "io/bytes.h"

static int32_t scene_setting(const struct aiScene *scene, const char *key, int32_t fallback)
{
    const int32_t *value = fx_assimp_setting(scene, key, AI_INT32);
    return value ? *value : fallback;
}

/* FBX names its axes. Later versions of Assimp apply them, and leave the root turned. */
static fx_affine fbx_axes(const struct aiScene *scene, const fx_affine *root)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    fx_affine axes = {0};
    for (int row = 0; row < 3; row++) {
        int32_t axis = scene_setting(scene, keys[row][0], row);
        if (axis < 0 || axis > 2 || !(root->m[row][row] > 0))
            return FX_IDENTITY;
        axes.m[row][axis] = scene_setting(scene, keys[row][1], 1) < 0 ? -1 : 1;
    }
    return fx_affine_determinant(&axes) != 0 ? axes : FX_IDENTITY;
}

/* ---- The sides of a skeleton */

typedef enum side { LEFT, RIGHT, NEITHER } side;

typedef struct sides {
    double sums[2][3]; /* of the joints' places, in the file's axes */
    int counts[2];
} sides;

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* A word ends at anything but a letter, and where the case changes as in "handL" or "LHand". */
static size_t word_length(const char *text)
{
    size_t length = is_capital(*text);
    if (is_small(text[length]))
        while (is_small(text[length]))
            length++;
    else
        while (is_capital(text[length]) && !is_small(text[length + 1]))
            length++;
    return length;
}

static side side_of(const char *name)
{
    static const char *const words[] = {"l", "r", "left", "right"};
    for (size_t length; *name; name += length ? length : 1) {
        length = word_length(name);
        for (int i = 0; i < 4; i++) {
            size_t same = 0;
            while (same < length && fx_lower(name[same]) == words[i][same])
                same++;
            if (same == length && !words[i][same])
                return i % 2 ? RIGHT : LEFT;
        }
    }
    return NEITHER;
}

static void add_joint(sides *s, const char *name, const fx_affine *pose)
{
    side which = side_of(name);
    if (which == NEITHER)
        return;
    s->counts[which]++;
    for (int k = 0; k < 3; k++)
        s->sums[which][k] += pose->m[k][3];
}

static void add_bones(sides *s, const struct aiScene *scene)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        for (unsigned b = 0; b < scene->mMeshes[i]->mNumBones; b++) {
            const struct aiBone *bone = scene->mMeshes[i]->mBones[b];
            fx_affine inverse, pose;
            if (fx_assimp_matrix(&bone->mOffsetMatrix, &inverse) &&
                fx_affine_invert(&inverse, &pose))
                add_joint(s, bone->mName.data, &pose);
        }
    }
}

/* Assimp skips an IQM's joints. Each is a name, a parent that comes before it, a translation, a
 * rotation and a scale. Returns false if memory runs out. */
static bool add_iqm_joints(sides *s, fx_bytes file, fx_arena *scratch)
{
    enum { TEXT_AT = 32, JOINT_COUNT_AT = 68, JOINTS_AT = 72, HEADER = 124, JOINT = 48 };
    if (file.size < HEADER)
        return true;
    size_t text = fx_little_u32(file.data + TEXT_AT), first = fx_little_u32(file.data + JOINTS_AT);
    size_t count = fx_little_u32(file.data + JOINT_COUNT_AT);
    if (text > file.size || first > file.size || count > (file.size - first) / JOINT ||
        count > FX_MAX_JOINTS)
        return true;
    fx_affine *poses = FX_NEW(scratch, fx_affine, count);
    for (size_t i = 0; poses && i < count; i++) {
        const uint8_t *joint = file.data + first + i * JOINT;
        size_t name_at = fx_little_u32(joint), parent = fx_little_u32(joint + 4);
        float n[10];
        for (size_t k = 0; k < 10; k++)
            n[k] = fx_little_float(joint + 8 + 4 * k);
        poses[i] = fx_affine_from_trs((double[]){n[0], n[1], n[2]}, n + 3, n + 7);
        if (parent < i)
            poses[i] = fx_affine_mul(&poses[parent], &poses[i]);
        char name[128] = "";
        size_t room = name_at < file.size - text ? file.size - text - name_at : 0;
        if (room)
            memcpy(name, file.data + text + name_at, room < sizeof name ? room : sizeof name - 1);
        add_joint(s, name, &poses[i]);
    }
    return poses != NULL;
}

/* The figure's left, as one of the four level directions of the file's X and Y. */
static bool find_left(const sides *s, int left[2])
{
    if (!s->counts[LEFT] || !s->counts[RIGHT])
        return false;
    double gap[3];
    for (int k = 0; k < 3; k++)
        gap[k] = s->sums[LEFT][k] / s->counts[LEFT] - s->sums[RIGHT][k] / s->counts[RIGHT];
    for (int k = 0; k < 2; k++)
        left[k] = fabs(gap[k]) > fabs(gap[1 - k]) + fabs(gap[2]) ? (gap[k] > 0 ? 1 : -1) : 0;
    return left[0] || left[1];
}

/* ---- The turn */

/* A figure is symmetric from side to side, so one that is centred on x = 0 does not face along X.
 */
static bool is_centred_in_x(const struct aiScene *scene)
{
    double low = 0, high = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        for (unsigned v = 0; v < scene->mMeshes[i]->mNumVertices; v++) {
            low = fx_min_real(low, scene->mMeshes[i]->mVertices[v].x);
            high = fx_max_real(high, scene->mMeshes[i]->mVertices[v].x);
        }
    }
    return fabs(high + low) <= 0.01 * (high - low);
}

bool fx_assimp_find_turn(importer *im, const fx_affine *root, fx_affine *out)
{
    *out = strcmp(im->extension, ".fbx") ? FX_IDENTITY : fbx_axes(im->scene, root);
    bool is_iqm = !strcmp(im->extension, ".iqm");
    if (!is_iqm && strncmp(im->extension, ".md", 3) != 0)
        return true;
    sides s = {0};
    add_bones(&s, im->scene);
    if (is_iqm && !add_iqm_joints(&s, im->file, &im->scratch))
        return fx_fail_memory(im->err);
    int left[2];
    if (!find_left(&s, left)) {
        left[0] = is_centred_in_x(im->scene); /* Blender's front is -Y */
        left[1] = !left[0];
    }
    /* Assimp has stood the figure up, which takes the file's Y to -Z. Its left goes to +X. */
    *out = (fx_affine){{{left[0], 0, -left[1], 0}, {0, 1, 0, 0}, {left[1], 0, left[0], 0}}};
    return true;
}
