# Short names for everyday jobs. CMake does the building; docs/building.md explains both.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
WORKLOADS ?= $(BUILD)/workloads
SUITES ?=
ROUNDS ?= 9

CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
COMPILE = MAKEFLAGS=-s cmake --build $(BUILD) --parallel $(JOBS)
SAMPLE = samples/plinth/plinth.obj

.PHONY: all deps program demo test lint format bench install clean
.NOTPARALLEL:

all:
	$(CONFIGURE)
	$(COMPILE)

deps:
	@scripts/deps.sh build test

program: deps
	$(CONFIGURE)
	$(COMPILE) --target plinth-cli

demo: program
	$(BUILD)/plinth info $(SAMPLE)
	$(BUILD)/plinth render $(SAMPLE) -o $(BUILD)/demo.png
	@echo "The picture is $(BUILD)/demo.png"

test: deps
	$(CONFIGURE) -DPLINTH_BUILD_TESTS=ON
	$(COMPILE)
	cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error

# The linter needs a compile command for every file, so each platform has a folder with all on.
lint: override BUILD := $(BUILD)/lint
lint:
	@scripts/deps.sh build test peers lint mingw arm web
	$(CONFIGURE) -DPLINTH_BUILD_TESTS=ON -DPLINTH_BUILD_BENCHMARK=ON
	$(CONFIGURE_WINDOWS) -DPLINTH_BUILD_TESTS=ON
	$(CONFIGURE_ARM) -DPLINTH_BUILD_TESTS=ON
	$(CONFIGURE_WEB)
	JOBS=$(JOBS) scripts/lint.sh $(BUILD) $(FILES)

format:
	@scripts/deps.sh lint
	scripts/sources.sh c h cpp | xargs clang-format -i

bench: $(if $(filter web,$(or $(SUITES),web)),web-package)
	@scripts/deps.sh build peers bench
	$(CONFIGURE) -DPLINTH_BUILD_BENCHMARK=ON
	$(COMPILE) --target bench-runners plinth-cli
	python3 -m bench --runners $(BUILD)/bench --workloads $(WORKLOADS) --rounds $(ROUNDS) $(SUITES)

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf $(BUILD)

# Each other platform has its own targets. Their tests compare with this system's program.
include tests/platforms/*/targets.mk
