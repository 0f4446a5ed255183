// One table is read in each of the ways that a model or an experiment can use one.
#include <string.h>

#include "compiler/study/observed.h"
#include "compiler/study/observed_columns.h"
#include "runtime/experiments/simdec.h"
#include "tests/fuzz/support/pipeline.h"

static const char *const models[] = {
    "MODEL M { CLASS C { PROPERTY People 1; STOCK Size 0; }; MULTIRELATION Roads C, C; RELATION Next C, C; };"
    "DEFINE D M { A = NEW C FROM \"t.csv\" IGNORE mayor; };",
    "MODEL M { CLASS C { }; MULTIRELATION R C, C; }; DEFINE D M { A = NEW C[9] LINK R FROM \"t.csv\"; B = NEW C };",
    "MODEL M { DATA Price FROM \"t.csv\"; CLASS C { DATA Own FROM \"t.csv\"; }; }; DEFINE D M { Price = NEW C };",
    "MODEL M { TABLE T FROM \"t.csv\"; CLASS C { PROC P T(SELF, SELF); }; }; DEFINE D M { Young = NEW C };",
    "SPEC TIMEUNIT month; SPEC STARTDATE \"2024-01-31\"; DIMENSION Age young, old; DATA Price[Age] FROM \"t.csv\";",
    "DIMENSION Age young, old; DIMENSION Town Ash, Elm; PROPERTY Price[Town, Age] [%] FROM \"t.csv\";",
};

static const char studied[] =
    "PROPERTY People 1 ~ UNIFORM(0, 2); STOCK Price 1; RATE (Price) Size People;"
    "SPEC TIMEUNIT day; SPEC STARTDATE \"2024-01-31\"; DIMENSION Age young, old; PROC Sold[Age] Price;";

static void try_experiments(Workspace *workspace) {
    Arena *arena = &workspace->arena;
    const DataTable *data_table =
        data_table_read(arena, &workspace->diagnostics, workspace_read(workspace, "t.csv", (Span){0}));
    if (!data_table) return;
    DataCell last = data_table_header(data_table, data_table_columns(data_table) - 1);
    SimdecRequest request = {.output = arena_string(arena, last.text, last.size)};
    SimdecData data = {0};
    const Simdec *simdec = simdec_read_data_table(arena, &workspace->diagnostics, data_table, &request, &data)
                               ? simdec_analyse(arena, &workspace->diagnostics, &data)
                               : NULL;
    if (simdec) simdec_report(arena, simdec, WRITER_SVG);
    const Package *package = package_load(workspace, workspace_add_text(workspace, "model.txt", studied));
    Study *study = study_for_data_table(package, &(BuildOptions){0}, &(Strings){0}, data_table);
    if (study && data_table_rows(data_table)) study_list_data_table(study, data_table, data_table_rows(data_table));
    observations_read(package, &(BuildOptions){0}, &(ObservedTable){.data_table = data_table}, LOSS_SCALED,
                      &(Observations){0});
    const Model *model = model_build_valid(package, &(BuildOptions){0});
    fuzz_require(workspace, model != NULL, "the studied model has errors", NULL);
    observed_series_read(model, &(ObservedTable){.data_table = data_table}, &(ObservedSeriesList){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FuzzFile table = {"t.csv", bytes, size};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        fuzz_pipeline((FuzzFile[]){{"model.txt", models[i], strlen(models[i])}, table}, 2);
    fuzz_workspace(&table, 1, try_experiments);
    return 0;
}
