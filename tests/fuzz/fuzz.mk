# `make fuzz` runs each libFuzzer target for SECONDS under the sanitizers; `make fuzz ONLY=hm` runs one. A corpus grows
# in $(BUILD)/fuzz from the project's own files, and those in the folder MORE_SEEDS. An input that fails is left there.
# A model's input may bring other files, each after a line `@path`.
PACKAGES += clang libclang-rt-dev
SECONDS ?= 600
FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SUPPORT := $(call objects,$(filter-out %/mutator.c,$(wildcard tests/fuzz/support/*.c)))
SEED_FOLDERS := tests/cases samples $(MORE_SEEDS)
SEEDS_hm = $(call find,$(SEED_FOLDERS) stdlib,*.hm)
SEEDS_lsp = $(SEEDS_hm)
SEEDS_merge = $(SEEDS_hm)
SEEDS_table = $(call find,$(SEED_FOLDERS),*.csv)
SEEDS_mdl = $(call find,$(SEED_FOLDERS),*.mdl)
SEEDS_xmile = $(call find,$(SEED_FOLDERS),*.xmile)
# The sources whose quoted words are a target's dictionary, and whose quoted capitals are the functions that it calls.
WORDS_hm := $(call find,compiler,builtins.c) stdlib/functions.hm grammar/hm.re
WORDS_lsp := $(WORDS_hm) tools/lsp/server.c tools/lsp/notifications.c
WORDS_merge := $(WORDS_hm)
WORDS_stored := $(wildcard compiler/layout/*.c) compiler/study/saved_fit.c
WORDS_table := $(wildcard runtime/data/*.c)
WORDS_date := runtime/data/date_spelling.c
WORDS_workbook := $(wildcard runtime/data/workbook*.c)
WORDS_mdl := $(wildcard compiler/import/vensim/*.c) grammar/vensim.re
WORDS_vensim_data := $(WORDS_mdl)
WORDS_xmile := $(wildcard compiler/import/xmile/*.c) grammar/xmile.re
WORDS_insight := $(wildcard compiler/import/insight/*.c) grammar/insight.re

.PHONY: fuzz fuzzers
fuzz:
	$(MAKE) fuzzers BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' CXX='clang++ -Wno-unused-command-line-argument' \
	    SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls'

fuzzers: $(addprefix fuzz-,$(or $(ONLY),$(FUZZERS)))

fuzz-%: $(BUILD)/fuzz_% $(BUILD)/words/%/dictionary
	@mkdir -p $(BUILD)/corpus/$* $(BUILD)/tables
	@for table in $(call find,samples tests/cases,*.csv); do cp $$table $(BUILD)/tables; done
	@for seed in $(SEEDS_$*) $(wildcard tests/fuzz/seeds/$*/*); do cp $$seed $(BUILD)/corpus/$*; done
	XDG_CACHE_HOME=$(abspath $(BUILD))/cache \
	ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64:malloc_context_size=0:quarantine_size_mb=8 \
	    $< -max_total_time=$(SECONDS) -max_len=4000 -dict=$(word 2,$^) -mutate_depth=2 -entropic=0 \
	    -print_final_stats=1 -print_funcs=0 -timeout=120 -rss_limit_mb=4000 -malloc_limit_mb=1000000000 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$*

# libFuzzer refuses a word that is not ASCII.
$(BUILD)/words/%/dictionary:
	@mkdir -p $(@D)
	@grep -ohE "\"[^\"\\\\ %]{1,24}\"|'[^\"'\\\\]{2,24}'" $(WORDS_$*) | tr "'" '"' | \
	    LC_ALL=C grep -v '[^ -~]' | sort -u > $@

$(BUILD)/words/%/functions.inc:
	@mkdir -p $(@D)
	@{ echo '"MAX",'; sed -nE 's/^ *\{"([A-Z][A-Za-z0-9 ]+)",.*/"\1",/p; s/^FUNCTION ([A-Z0-9]+)\(.*/"\1",/p' $(WORDS_$*); } > $@

$(BUILD)/words/%/mutator.o: tests/fuzz/support/mutator.c $(BUILD)/words/%/functions.inc
	@$(CC) -std=gnu11 $(filter-out $(SANITIZE),$(COMPILE)) -I$(@D) -c -o $@ $<

$(FUZZ_SUPPORT): COMPILE += -DFUZZ_TABLES='"$(BUILD)/tables"'

$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/%.o $(BUILD)/words/%/mutator.o $(FUZZ_SUPPORT) $(BUILD)/libhector.a
	$(CC) $(SANITIZE) -fsanitize=fuzzer -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LDLIBS) \
	    $$(nm $(filter %.o,$^) | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

$(BUILD)/fuzz_lsp: $(call objects,$(wildcard tools/lsp/*.c))

# The linker takes these before the library's back end.
FUZZ_WASM := $(call objects,$(wildcard runtime/native/wasm/*.c))
$(FUZZ_WASM): COMPILE += -DX86Unit=WasmUnit -Wno-unknown-attributes
$(BUILD)/fuzz_xmile: $(FUZZ_WASM)

# Fuzzing is too slow for every change, but its sources must keep up with the library.
.PHONY: lint-fuzz
lint: lint-fuzz
lint-fuzz: $(FUZZ_SUPPORT) $(call objects,$(wildcard tests/fuzz/*.c)) $(BUILD)/words/hm/mutator.o

-include $(wildcard $(BUILD)/tests/fuzz/*.d $(BUILD)/tests/fuzz/*/*.d) $(FUZZ_WASM:.o=.d)
