# Short names for everyday jobs. CMake does the building; docs/building.md explains both.

BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
WORKLOADS ?= $(BUILD)/workloads
SUITES ?=
ROUNDS ?= 9
RELEASE = 2b2a122
FUZZERS ?=
FUZZ_SECONDS ?= 0

# Debian has no expat for other targets, so the cross builds compile its source package, and fetch
# nothing. On a system without apt, CMake fetches as usual.
SOURCES = $(CURDIR)/.cache/sources
ifneq ($(shell command -v apt-get),)
GET_SOURCES = scripts/deps.sh sources && scripts/debian_source.sh $(SOURCES) expat meshoptimizer
CROSS_FLAGS = -DFETCHCONTENT_FULLY_DISCONNECTED=ON -DFETCHCONTENT_SOURCE_DIR_EXPAT=$(SOURCES)/expat \
	-DPLINTH_WITH_EXPAT=ON
endif

CONFIGURE = cmake -S . -B $(BUILD) $(CMAKE_FLAGS)
COMPILE = MAKEFLAGS=-s cmake --build $(BUILD) --parallel $(JOBS)
CTEST = cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure --no-tests=error
SAMPLE = samples/plinth/plinth.obj

.PHONY: all deps sources program demo tests test test-threads fuzzers fuzz coverage lint lint-quick tidy \
	shaders format bench amalgamation package test-package wheel test-wheel python-fields install clean
.NOTPARALLEL:

all:
	$(CONFIGURE)
	$(COMPILE)

deps:
	@scripts/deps.sh build test

sources:
	@$(GET_SOURCES)

program: deps
	$(CONFIGURE)
	$(COMPILE) --target plinth-cli

demo: program
	$(BUILD)/plinth info $(SAMPLE)
	$(BUILD)/plinth render $(SAMPLE) -o $(BUILD)/demo.png
	@echo "The picture is $(BUILD)/demo.png"

# Without the sources, the test of fetching says that it skips.
tests: deps
	-@$(GET_SOURCES)
	$(CONFIGURE) -DPLINTH_BUILD_TESTS=ON -DPLINTH_BUILD_PYTHON=ON
	$(COMPILE)

test: tests
	$(CTEST)

# Only the tests in which plinth runs several threads, which is all that ThreadSanitizer can judge.
test-threads: deps
	$(CONFIGURE) -DPLINTH_BUILD_TESTS=ON
	$(COMPILE) --target threaded-tests
	$(CTEST) --label-regex threads

# Draco is left out: plinth didn't write its parser, and can't mend it.
fuzzers:
	@scripts/deps.sh build test fuzz
	cmake -S . -B $(BUILD)/fuzzers --log-level=WARNING -DCMAKE_C_COMPILER=clang \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-O1 -gline-tables-only" \
		-DPLINTH_SANITIZE=address,undefined,float-cast-overflow -DPLINTH_BUILD_FUZZERS=ON \
		$(foreach part,TESTS PROGRAM EXAMPLES GL,-DPLINTH_BUILD_$(part)=OFF) \
		-DPLINTH_WITH_DRACO=OFF
	MAKEFLAGS=-s cmake --build $(BUILD)/fuzzers --parallel $(JOBS)

fuzz: tests fuzzers
	python3 fuzz/run.py $(BUILD) $(BUILD)/fuzzers/fuzz $(FUZZERS) \
		--seconds $(FUZZ_SECONDS) --jobs $(JOBS)

coverage:
	@scripts/deps.sh coverage
	find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	$(MAKE) test BUILD=$(BUILD)/coverage CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=Debug -DPLINTH_COVERAGE=ON"
	gcovr -j $(JOBS) --root . --filter src/ --exclude-throw-branches --gcov-ignore-parse-errors \
		--branches --print-summary \
		--fail-under-branch 90 --html-details $(BUILD)/coverage/report.html \
		--txt $(BUILD)/coverage/report.txt $(BUILD)/coverage/CMakeFiles
	@echo "The report is $(BUILD)/coverage/report.html"

lint: lint-quick tidy

lint-quick:
	@scripts/deps.sh lint
	scripts/lint.sh $(BUILD)/lint

# It needs a compile command for every file, so each platform has a folder with all on.
tidy: override BUILD := $(BUILD)/lint
tidy: sources
	@scripts/deps.sh build test peers tidy mingw arm web
	$(CONFIGURE) -DPLINTH_BUILD_TESTS=ON -DPLINTH_BUILD_BENCHMARK=ON -DPLINTH_BUILD_FUZZERS=ON \
		-DPLINTH_BUILD_PYTHON=ON
	$(CONFIGURE_WINDOWS) -DPLINTH_BUILD_TESTS=ON
	$(CONFIGURE_ARM) -DPLINTH_BUILD_TESTS=ON
	$(CONFIGURE_WEB)
	JOBS=$(JOBS) scripts/tidy.sh $(BUILD) $(FILES)

shaders:
	@scripts/deps.sh test
	node shaders/generate.mjs

format:
	@scripts/deps.sh lint
	scripts/sources.sh c h cpp | xargs clang-format -i

# usage: $(call for_suite,SUITE,TARGET)
for_suite = $(if $(filter $(1),$(or $(SUITES),$(1))),$(2))

bench: $(call for_suite,web,web-package) $(call for_suite,release,$(BUILD)/bench/run-release)
	@scripts/deps.sh build peers bench $(call for_suite,usd,openusd) $(call for_suite,python,pythons)
	$(CONFIGURE) -DPLINTH_BUILD_BENCHMARK=ON -DPLINTH_BUILD_PYTHON=ON
	$(COMPILE) --target bench-runners plinth-cli plinth-python
	python3 -m bench --runners $(BUILD)/bench --workloads $(WORKLOADS) --rounds $(ROUNDS) $(SUITES)

# The last release is a contender, built from git's history.
$(BUILD)/bench/run-release:
	@scripts/deps.sh build peers bench
	mkdir -p $(BUILD)/release $(@D)
	git archive -o $(BUILD)/release.tar $(RELEASE)
	tar -xf $(BUILD)/release.tar -C $(BUILD)/release
	cmake -S $(BUILD)/release -B $(BUILD)/release/build --log-level=WARNING \
		-DPLINTH_BUILD_BENCHMARK=ON -DPLINTH_BUILD_TESTS=OFF
	MAKEFLAGS=-s cmake --build $(BUILD)/release/build --parallel $(JOBS) --target run-plinth
	cp $(BUILD)/release/build/bench/run-plinth $@

amalgamation:
	$(CONFIGURE)
	$(COMPILE) --target amalgamation

package:
	@scripts/deps.sh build package
	cmake -S . -B $(BUILD)/package --log-level=WARNING -DBUILD_SHARED_LIBS=ON \
		-DCMAKE_INSTALL_PREFIX=/usr -DPLINTH_BUILD_EXAMPLES=OFF $(CMAKE_FLAGS)
	MAKEFLAGS=-s cmake --build $(BUILD)/package --parallel $(JOBS)
	cd $(BUILD)/package && cpack -B $(abspath $(BUILD))

test-package: package amalgamation deps sources
	tests/install/use_packages.sh $(BUILD)
	BUILD=$(BUILD) python3 -B tests/install/bare_test.py

wheel:
	@scripts/deps.sh build wheel
	rm -f $(BUILD)/plinth-*.whl
	MAKEFLAGS=-s CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) \
		python3 -B python/tools/build_wheel.py $(BUILD)/wheel $(BUILD) $(CMAKE_FLAGS)

test-wheel: wheel program
	@scripts/deps.sh pythons
	PLINTH=$(abspath $(BUILD))/plinth tests/python/use_wheel.sh $(abspath $(BUILD))

python-fields:
	$(CONFIGURE) -DPLINTH_BUILD_PYTHON=ON
	$(COMPILE) --target plinth-python
	python3 -B python/tools/declare_fields.py $(BUILD)/python/plinth >python/plinth/_core/fields.py

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf $(BUILD)

# Each other platform has its own targets. Their tests compare with this system's program.
include tests/platforms/*/targets.mk
