# Layout and static checks. clang-tidy leaves a stamp for each file, so `make -j lint` is parallel and incremental.
PACKAGES += clang-format clang-tidy flake8 mypy
C_FILES := $(foreach pattern,*.c *.h *.cpp,$(call find,compiler runtime tests tools -name node_modules -prune -o -type f,$(pattern)))
C_FILES := $(filter %.c %.h %.cpp,$(C_FILES))
# What a normal build compiles in the usual way; a file that needs other flags has no such object.
TIDIED = $(patsubst %.o,%.tidy,$(filter $(LIBRARY) $(COMMAND),$(call objects,$(filter %.c,$(C_FILES)))))
PYTHON_FILES := $(filter %.py,$(call find,tests tools samples -name node_modules -prune -o -type f,*.py))
TYPED := $(filter-out tests/cli/% tests/python/% tests/packages/%,$(PYTHON_FILES))

.PHONY: lint lint-format lint-tidy lint-python lint-layers lint-types lint-switches
lint: lint-layers lint-types lint-switches lint-format lint-python
	@$(MAKE) --no-print-directory $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$$(nproc)) lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

# Each folder may use only those before it, and only runtime/platform what some systems lack.
LAYERS := stdlib $(addprefix runtime/,platform/outside platform/memory base platform) $(SYSTEM_FOLDERS) \
          $(addprefix runtime/,data chart solver program native native/x86 native/wasm engine agents host results experiments) \
          $(addprefix compiler/,analysis ir passes backend) \
          $(addprefix compiler/,syntax format builtins workspace layout import import/vensim import/xmile import/insight model graph units tables check define) \
          $(addprefix compiler/,lower write export export/vensim export/xmile diagram scene query loops ide diff merge study api) \
          $(addprefix tools/,io web/module web lsp cli web/workbench/services)

lint-layers:
	@awk -v layers='$(LAYERS)' -f tests/layers.awk $(filter-out tests/%,$(C_FILES)) $(wildcard grammar/*.y grammar/*.re)
	@! grep -nE 'include <ctype.h>|\<(strn?casecmp|strtod|atof|sscanf)\(' $(filter-out %/number.cpp,$(filter compiler/% runtime/%,$(C_FILES))) || \
	    { echo 'the library may run in any locale; use runtime/base/ascii.h or number.h'; exit 1; }

lint-types:
	@$(PYTHON) tests/type_names.py $(C_FILES)

lint-switches:
	@$(PYTHON) tests/enum_switches.py $(filter-out tests/%,$(C_FILES))

lint-python:
	@$(PYTHON) -m flake8 --max-line-length 120 $(PYTHON_FILES)
	@$(if $(TYPED),$(PYTHON) -m mypy --strict --enable-incomplete-feature=Unpack --ignore-missing-imports --cache-dir $(BUILD)/mypy $(TYPED))

lint-tidy: $(TIDIED)

# With its usual budget for each function, the path analyser takes over a third of CI's time.
ANALYSER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=50000

# The object stands for the headers that the file includes.
$(BUILD)/%.tidy: %.c $(BUILD)/%.o .clang-tidy
	@echo TIDY $<
	@clang-tidy --quiet $< -- -std=gnu11 $(ANALYSER_BUDGET) $(filter -I% -D%,$(COMPILE)) > $@ 2>&1 || { cat $@; exit 1; }

# Without Linux's and GNU's additions, the POSIX files are as macOS would see them.
.PHONY: lint-platform
lint: lint-platform
lint-platform:
	@$(CC) -std=gnu11 -fsyntax-only -I. -U__linux__ $(WARNINGS) $(wildcard runtime/platform/*.c runtime/platform/posix/*.c)

WINDOWS_TIDIED := $(patsubst %.c,$(BUILD)/%.tidy,$(wildcard runtime/platform/windows/*.c))
lint-tidy: $(WINDOWS_TIDIED)
$(WINDOWS_TIDIED): $(BUILD)/%.tidy: %.c $(wildcard runtime/platform/*.h runtime/platform/windows/*.h) .clang-tidy
	@mkdir -p $(@D)
	@echo TIDY $<
	@clang-tidy --quiet $< -- --target=x86_64-w64-mingw32 --sysroot=/usr -std=gnu11 -I. -D_WIN32_WINNT=0x0A00 $(ANALYSER_BUDGET) > $@ 2>&1 || { cat $@; exit 1; }
