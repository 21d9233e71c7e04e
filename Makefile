PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
RUN := $(UV) run --frozen

.PHONY: demo serve test test-js test-encoder check format bundle watch translations wheel

demo: $(UV)
	$(RUN) --no-dev forelabel demo $(ARGS)

serve: $(UV)
	$(RUN) --no-dev forelabel serve $(ARGS)

# FULL=1 adds the long runs, and tries more examples. Without bytecode, each process would compile all that it imports.
test: $(UV) test-js
	FORELABEL_TEST_FULL=$(FULL) PYTHONDONTWRITEBYTECODE= \
		$(RUN) pytest -n auto --dist worksteal $(if $(FULL),,-m "not long") $(ARGS)

test-js: $(if $(shell command -v npm),node_modules)
	@if command -v npm >/dev/null; then npm test; else echo "Skipped the JavaScript tests: they need Node.js."; fi

# The encoder with a real model. It installs PyTorch, so it has an environment of its own.
test-encoder: .encoder/installed
	.encoder/bin/python -m pytest tests/with_torch $(ARGS)

# On Linux, PyPI's PyTorch is built for CUDA and takes 3 GB. The CPU build comes from pip's own settings, or from its makers.
CPU_TORCH := -m pip --python .encoder/bin/python install --quiet --no-compile --no-deps torch==2.13.0$(if $(filter Linux,$(shell uname)),+cpu)

.encoder/installed: uv.lock | $(UV)
	UV_PROJECT_ENVIRONMENT=.encoder $(UV) sync --quiet --frozen --extra encoder --group with-torch \
		$$(sed -nE 's/^name = "(torch|triton|nvidia-.*|cuda-.*)"$$/--no-install-package \1/p' uv.lock)
	$(PYTHON) $(CPU_TORCH) || $(PYTHON) $(CPU_TORCH) --index-url https://download.pytorch.org/whl/cpu
	touch $@

check: $(UV) node_modules
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports
	npm run check

format: $(UV) node_modules
	$(RUN) ruff format
	$(RUN) ruff check --fix
	npm run format

# The workspace's script and styles. Commit the result.
bundle: node_modules
	node scripts/bundle.js

# Builds them again at every change. Reload the page to see it.
watch: node_modules
	node scripts/bundle.js --watch

MESSAGES := $(RUN) python manage.py makemessages -l es --no-location --no-obsolete --no-wrap -i node_modules -i bundle -i scripts

# Collects new strings into the .po files, and compiles them. Needs gettext.
translations: $(UV)
	$(MESSAGES) -d django
	$(MESSAGES) -d djangojs
	$(RUN) python manage.py compilemessages -l es -i .venv -i .tools -i .encoder

wheel: $(UV)
	$(UV) build --wheel

node_modules: package-lock.json
	npm ci
	touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
