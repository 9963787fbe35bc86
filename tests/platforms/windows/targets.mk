# Windows: built with MinGW, and tested under Wine.

WINDOWS = $(BUILD)/windows
CONFIGURE_WINDOWS = cmake -S . -B $(WINDOWS) $(CROSS_FLAGS) \
	-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/toolchains/mingw.cmake $(CMAKE_FLAGS)
COMPILE_WINDOWS = MAKEFLAGS=-s cmake --build $(WINDOWS) --parallel $(JOBS)

.PHONY: windows test-windows

windows: sources
	@scripts/deps.sh mingw
	$(CONFIGURE_WINDOWS)
	$(COMPILE_WINDOWS)

test-windows: program sources
	@scripts/deps.sh mingw windows d3dcompiler
	$(CONFIGURE_WINDOWS) -DPLINTH_WERROR=ON -DPLINTH_BUILD_TESTS=ON
	$(COMPILE_WINDOWS)
	PLINTH=$(abspath $(BUILD))/plinth tests/platforms/windows/with_wine.sh $(WINDOWS) \
		cmake -E chdir $(WINDOWS) ctest --parallel $(JOBS) --output-on-failure --no-tests=error
