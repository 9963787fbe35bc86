# The web: the core as WebAssembly inside the npm package in web/, tested in Node and Chromium.

WEB = $(BUILD)/web
CONFIGURE_WEB = cmake -S . -B $(WEB) $(CROSS_FLAGS) \
	-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/toolchains/wasi.cmake $(CMAKE_FLAGS)

.PHONY: web-package web test-web

web/node_modules/.package-lock.json: web/package-lock.json
	cd web && npm ci --no-audit --no-fund

web-package: sources
	@scripts/deps.sh web
	@$(MAKE) -s web/node_modules/.package-lock.json
	$(CONFIGURE_WEB) $(WEB_FLAGS)
	MAKEFLAGS=-s cmake --build $(WEB) --parallel $(JOBS) --target plinth-wasm plinth-runtime
	rm -rf web/dist
	web/node_modules/.bin/tsc -p web
	cp $(WEB)/plinth.wasm $$(find $(WEB) -maxdepth 1 -name "LICENSE.*") web/dist/src/
	cp $(WEB)/deferred-code.js web/dist/src/core/
	node web/native/wrap-draco.mjs web/dist/src/core/draco-code.js
	node web/native/wrap-runtime.mjs $(WEB)/runtime.wasm web/dist/src

web: web-package
	node web/dist/viewer/serve.js

test-web: WEB_FLAGS = -DPLINTH_WERROR=ON
test-web: program web-package
	@scripts/deps.sh browser
	$(COMPILE) --target dump-arrays dump-poses
	node_modules/.bin/eslint --max-warnings 0 web
	PLINTH=$(abspath $(BUILD))/plinth \
		node --test --test-concurrency=1 $$(find web/dist/tests -name '*.test.js' | sort)
