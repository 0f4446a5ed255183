// Writes the object graph as JSON: the metamodel's classes and relations, and each instance's values and links.
#include "runtime/base/json.h"

#include "compiler/check/scope.h"
#include "compiler/graph/graph.h"
#include "compiler/model/row_variables.h"
#include "compiler/model/shaped_tables.h"
#include "compiler/write/write.h"

typedef struct {
    const Model *model;
    ConstEvaluator *const_eval;
    Arena scratch;
    Text out;
    Text name;           // room for a row's
    Variables variables; // room for a list
    MemberLister members;
    Map relations;            // a class to its Relations
    RowVariables activations; // the `active` of each connection
} GraphWriter;

typedef VEC(Relation *) Relations;

// Classes, relations and instances have a line each.
static void open_on_new_line(Text *out) {
    json_separate(out);
    json_new_line(out, 2);
    json_open_object(out, NULL);
}

// Whether users declared the relation, rather than its being another's inverse or a class's extent.
static bool is_declared(const Relation *relation) {
    return relation->name && !relation->backward;
}

// Writes `null` for NULL.
static void write_name(Text *out, const char *key, const Name *name) {
    json_write_string(out, key, name ? name->text : NULL);
}

static void write_row_name(GraphWriter *writer, const char *key, uint32_t table, uint32_t row) {
    writer->name.count = 0;
    instance_write_name(&writer->name, model_instance_at(writer->model, table, row), row);
    json_write_string(&writer->out, key, text_string(&writer->name));
}

// Writes the node as it stands in its file, `absent` for no node, and `null` for one that is in no file.
static void write_source(GraphWriter *writer, const char *key, const Node *node, const char *absent) {
    if (!node) return json_write_string(&writer->out, key, absent);

    Span span = node->span;
    const Source *source = sources_find(&writer->model->workspace->sources, span.start);
    if (!source) return json_write_string(&writer->out, key, NULL);

    const char *start = source->text + (span.start - source->base);
    json_write_string(&writer->out, key, arena_string(&writer->scratch, start, span.end - span.start));
}

// Returns the member's latest declaration, on the way from its owner down to this class.
static const Node *declaration_in(const Class *class, const Variable *member) {
    for (const Class *owner = class; owner; owner = owner->base) {
        const Node *node = map_get_at(&owner->declarations, member->name->key);
        if (node) return node;
    }
    return member->node;
}

static void write_declaration(GraphWriter *writer, const Variable *member, const Node *node) {
    Text *out = &writer->out;
    json_open_object(out, NULL);
    write_name(out, "name", member->name);
    json_write_string(out, "kind", member_keyword(node->kind));
    if (node_shape(node)) write_source(writer, "shape", node_shape(node), NULL);
    write_source(writer, "equation", member_equation(member, node), "FALSE"); // only a STATE can lack one

    bool can_have_unit = node->kind < N_TRANSITION;
    if (can_have_unit && node->kids[MEMBER_UNIT]) write_source(writer, "unit", node->kids[MEMBER_UNIT], NULL);

    if (node->kind == N_TRANSITION) {
        write_source(writer, "from", node->kids[TRANSITION_FROM], NULL);
        write_source(writer, "to", node->kids[TRANSITION_TO], NULL);
    } else if (node->kind == N_RATE) {
        write_source(writer, "from", node->kids[RATE_FROM], "SOURCE");
        write_source(writer, "to", node->kids[RATE_TO], NULL);
    }

    if (member->connection) write_name(out, "scenario", member->connection->scenario->name);
    json_close_object(out);
}

// A member with dimensions has an entry for each of its pieces, those of subclasses last.
static void write_member(GraphWriter *writer, const Class *class, const Variable *member) {
    if (!member->shape) return write_declaration(writer, member, declaration_in(class, member));

    VEC_EACH (declared, &member->shape->pieces)
        if (class_is(class, (*declared)->class)) write_declaration(writer, member, (*declared)->piece.node);
}

static void write_members(GraphWriter *writer, const char *key, const Class *class) {
    class_list_members(&writer->scratch, class, &writer->variables);

    json_open_array(&writer->out, key);
    VEC_EACH (member, &writer->variables) write_member(writer, class, *member);
    json_close_array(&writer->out);
}

static void write_class(GraphWriter *writer, const Class *class) {
    Text *out = &writer->out;
    open_on_new_line(out);
    write_name(out, "name", class->name);
    write_name(out, "extends", class->base ? class->base->name : NULL);
    write_members(writer, "members", class);
    json_close_object(out);
}

static void write_relation(Text *out, const Relation *relation) {
    open_on_new_line(out);
    write_name(out, "name", relation->name);
    write_name(out, "from", relation->from->name);
    write_name(out, "to", relation->to->name);
    json_write_bool(out, "multi", !relation->single);
    write_name(out, "role", relation->inverse->name);
    json_close_object(out);
}

static void write_dimension(GraphWriter *writer, const Dimension *dimension) {
    Text *out = &writer->out;
    open_on_new_line(out);
    write_name(out, "name", dimension->name);
    write_name(out, "in", dimension->whole == dimension ? NULL : dimension->whole->name);

    json_open_array(out, "elements");
    for (uint32_t i = 0; i < dimension->positions.count; i++) {
        writer->name.count = 0;
        dimension_write_element(&writer->name, dimension->whole, positions_at(dimension->positions, i));
        json_write_string(out, NULL, text_string(&writer->name));
    }
    json_close_array(out);
    json_close_object(out);
}

static void write_metamodel(GraphWriter *writer) {
    const Model *model = writer->model;
    Text *out = &writer->out;
    if (model->dimensions.all.count) {
        json_open_array(out, "dimensions");
        VEC_EACH (dimension, &model->dimensions.all) write_dimension(writer, *dimension);
        json_close_array(out);
    }

    write_members(writer, "globals", model->globals);

    json_open_array(out, "classes");
    VEC_EACH (class, &model->classes) write_class(writer, *class);
    json_close_array(out);

    json_open_array(out, "relations");
    VEC_EACH (relation, &model->relations)
        if (is_declared(*relation)) write_relation(out, *relation);
    json_close_array(out);
}

// Writes a row's properties and initial values.
static void write_values(GraphWriter *writer, const Class *class, uint32_t row) {
    const Variables *members = members_of_row(&writer->members, class, row);

    json_open_object(&writer->out, "values");
    VEC_EACH (item, members) {
        const Variable *member = *item;
        if (!variable_is_start_only(member)) continue;

        Rows rows = rows_of_instance(writer->model, member->table, row);
        for (uint32_t own = rows.first; own < rows.first + rows.count; own++) {
            if (!variable_definition(member, own)) continue;

            writer->name.count = 0;
            text_add(&writer->name, member->name->text);
            model_write_elements(&writer->name, writer->model, member->table, own);
            json_write_number(&writer->out, text_string(&writer->name),
                              const_eval_variable(writer->const_eval, member, own));
        }
    }
    json_close_object(&writer->out);
}

// Returns the relations that an instance of the class can link.
static const Relations *relations_of(GraphWriter *writer, const Class *class) {
    void **known = map_slot_at(&writer->scratch, &writer->relations, class);
    if (*known) return *known;

    Relations *relations = NEW(&writer->scratch, Relations);
    VEC_EACH (relation, &writer->model->relations)
        if (is_declared(*relation) && class_is(class, (*relation)->from))
            VEC_PUSH(&writer->scratch, relations, *relation);
    *known = relations;
    return relations;
}

static void write_links(GraphWriter *writer, const Class *class, uint32_t row) {
    const Relations *relations = relations_of(writer, class);

    json_open_object(&writer->out, "links");
    VEC_EACH (item, relations) {
        Relation *relation = *item;
        Rows targets = links_from(&relation->links, row);

        json_open_array(&writer->out, relation->name->text);
        for (uint32_t i = 0; i < targets.count; i++)
            write_row_name(writer, NULL, relation->to->table, rows_at(targets, i));
        json_close_array(&writer->out);
    }
    json_close_object(&writer->out);
}

// Writes the connections that are active on the row, as `Scenario.Connection`.
static void write_scenarios(GraphWriter *writer, const Class *class, uint32_t row) {
    writer->variables.count = 0;
    row_variables_append(&writer->activations, class->table, (Rows){row, 1, NULL}, &writer->variables);

    json_open_array(&writer->out, "scenarios");
    VEC_EACH (active, &writer->variables) {
        const Connection *connection = (*active)->made_for;
        if (!class_is(class, connection->class) || !connection_is_active(connection, row)) continue;

        json_write_string(&writer->out, NULL, connection_title(writer->name.arena, connection));
    }
    json_close_array(&writer->out);
}

static void write_instance(GraphWriter *writer, const Class *class, uint32_t row) {
    open_on_new_line(&writer->out);
    write_row_name(writer, "name", class->table, row);
    write_name(&writer->out, "class", class->name);
    write_values(writer, class, row);
    write_links(writer, class, row);
    write_scenarios(writer, class, row);
    json_close_object(&writer->out);
}

// Returns false once the sink has failed.
static bool write_instances(GraphWriter *writer, Sink sink) {
    Text *out = &writer->out;

    json_open_array(out, "instances");
    VEC_EACH (item, &writer->model->instances) {
        const Instance *instance = *item;
        for (uint32_t i = 0; i < instance->count; i++) {
            write_instance(writer, instance->class, instance->first + i);
            if (out->count >= WRITER_FLUSH_BYTES && !json_flush(out, sink)) return false;
        }
    }
    json_close_array(out);
    return true;
}

static void write_specs(Text *out, const Model *model) {
    const Clock *clock = &model->clock;

    json_open_object(out, "spec");
    json_write_number(out, "dt", clock->dt);
    json_write_number(out, "start", clock->start);
    json_write_number(out, "stop", clock->ending == ENDS_BY_UNTIL ? NAN : clock->stop);
    json_write_number(out, "save", model->save);
    json_write_string(out, "method", method_name(clock->method));
    if (method_is_adaptive(clock->method)) json_write_number(out, "tolerance", clock->tolerance);
    json_write_number(out, "seed", (double)clock->seed);
    json_close_object(out);
}

// Returns the name of the MODEL, which comes after its bases; NULL for a flat file.
static const Name *metamodel_name(const Model *model) {
    size_t count = model->metamodels.count;
    return count > 0 ? model->metamodels.items[count - 1]->name : NULL;
}

static bool has_whole_scenario(const Model *model) {
    VEC_EACH (connection, &model->connections)
        if (connection_is_whole(*connection)) return true;
    return false;
}

static bool write_document(GraphWriter *writer, Sink sink) {
    const Model *model = writer->model;
    Text *out = &writer->out;

    json_open_object(out, NULL);
    write_name(out, "model", metamodel_name(model));
    write_name(out, "define", model->define ? model->define->name : NULL);
    write_specs(out, model);
    write_metamodel(writer);
    write_values(writer, model->globals, 0);
    if (has_whole_scenario(model)) write_scenarios(writer, model->globals, 0);
    if (!write_instances(writer, sink)) return false;
    json_close_object(out);

    text_add_char(out, '\n');
    return text_flush(out, sink);
}

bool write_json(const Model *model, Sink sink) {
    GraphWriter writer = {
        .model = model,
        .scratch = arena_scratch(model->arena),
        .out.arena = &writer.scratch,
        .name.arena = &writer.scratch,
    };
    writer.const_eval = const_eval_new(model, &writer.scratch);
    writer.members = member_lister_new(model, &writer.scratch);
    writer.activations = row_variables_new(model, &writer.scratch);
    VEC_EACH (connection, &model->connections) row_variables_add(&writer.activations, (*connection)->active);

    bool written = write_document(&writer, sink);
    arena_free(&writer.scratch);
    return written;
}
