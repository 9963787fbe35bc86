# The compilers that Linux doesn't have: MSVC and Apple's clang, through their nearest stand-ins.

MSVC = $(BUILD)/msvc

.PHONY: test-compilers test-msvc

test-compilers: amalgamation
	@scripts/deps.sh clang-cl zig actionlint
	PATH="$$PATH:$(CURDIR)/.cache/conda/bin" \
		python3 -B tests/platforms/compilers/compile_test.py $(BUILD)/amalgamation

# number_test is left out: Wine's strtof rounds twice, and plinth relies on it for rare numbers.
test-msvc: sources
	@scripts/deps.sh clang-cl windows
	cmake -S . -B $(MSVC) $(CROSS_FLAGS) -DPLINTH_WERROR=ON -DPLINTH_BUILD_TESTS=ON \
		-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/tests/platforms/compilers/msvc/toolchain.cmake \
		-DCMAKE_C_FLAGS_RELEASE=/O1 -DPLINTH_BUILD_EXAMPLES=OFF $(CMAKE_FLAGS)
	MAKEFLAGS=-s cmake --build $(MSVC) --parallel $(JOBS)
	tests/platforms/windows/with_wine.sh $(MSVC) cmake -E chdir $(MSVC) \
		ctest --parallel $(JOBS) --output-on-failure --no-tests=error --timeout 300 \
		--exclude-regex '^number_test$$'
