// Reads what a request says of a diagram, and answers with the scene.
#include "tools/web/module/scenes.h"

#include "compiler/define/build.h"
#include "tools/web/module/embedded.h"

// The word is two numbers and a box's id, with a space after each number.
static void add_place(SceneRequest *request, Arena *arena, const char *word) {
    KeptPlace place = {.view = request->placed_view};
    place.centre.x = word_take_number(&word);
    place.centre.y = word_take_number(&word);
    place.id = word;
    VEC_PUSH(arena, &request->options.kept, place);
}

void scene_request_read(SceneRequest *request, Arena *arena, const char *key, const char *value) {
    if (!strcmp(key, "placesIn")) request->placed_view = value;
    if (!strcmp(key, "place")) add_place(request, arena, value);
    for (DiagramKind kind = 0; kind < DIAGRAM_KINDS; kind++)
        if (!strcmp(key, "diagram") && !strcmp(value, diagram_kind_name(kind))) request->options.kind = kind;
}

// The layouts beside the model's sources. One that cannot be read costs only its views.
static void read_layouts(const Model *model, SceneOptions *options) {
    Workspace *workspace = model->workspace;
    size_t count = workspace->sources.files.count;
    for (size_t i = 0; i < count; i++) {
        const Source *source = workspace->sources.files.items[i];
        if (source->library || !map_get_at(&workspace->trees, source)) continue;

        const DiagramLayout *layout = layout_read_beside(workspace, source);
        if (layout) VEC_PUSH(model->arena, &options->layouts, layout);
    }
    diag_clear(&workspace->diagnostics);
}

void scene_request_answer(SceneRequest *request, Arena *arena, const Model *model, Text *out) {
    if (request->options.kind == DIAGRAM_STOCK) read_layouts(model, &request->options);
    Scene scene = scene_make(model, arena, &request->options);
    scene_write_json(out, "scene", &scene);
}

const Model *undefined_metamodel(const Package *package) {
    if (!package || package->errors || package->own_defines.count || !package->all_models.count) return NULL;

    diag_clear(&package->workspace->diagnostics);
    const Model *model = model_check_alone(package, package->all_models.items[package->all_models.count - 1]);
    return model && !model->errors ? model : NULL;
}
