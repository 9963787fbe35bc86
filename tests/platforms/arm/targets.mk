# 64-bit ARM: built with Debian's cross compiler, and tested under QEMU.

ARM = $(BUILD)/arm
CONFIGURE_ARM = cmake -S . -B $(ARM) $(CROSS_FLAGS) \
	-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/toolchains/aarch64.cmake $(CMAKE_FLAGS)
COMPILE_ARM = MAKEFLAGS=-s cmake --build $(ARM) --parallel $(JOBS)

.PHONY: arm test-arm

arm: sources
	@scripts/deps.sh arm
	$(CONFIGURE_ARM)
	$(COMPILE_ARM) --target plinth-cli

test-arm: program sources
	@scripts/deps.sh arm
	$(CONFIGURE_ARM) -DPLINTH_WERROR=ON -DPLINTH_BUILD_TESTS=ON
	$(COMPILE_ARM)
	cd $(ARM) && PLINTH=$(abspath $(BUILD))/plinth \
		ctest --parallel $(JOBS) --output-on-failure --no-tests=error
