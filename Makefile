PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
RUN := $(UV) run --frozen

.PHONY: demo serve test test-js check format bundle watch translations wheel

demo: $(UV)
	$(RUN) --no-dev forelabel demo $(ARGS)

serve: $(UV)
	$(RUN) --no-dev forelabel serve $(ARGS)

test: $(UV) test-js
	$(RUN) pytest -n auto --dist loadfile $(ARGS)

test-js:
	@if command -v node >/dev/null; then npm test; else echo "Skipped the JavaScript tests: they need Node.js."; fi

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
	$(RUN) python manage.py compilemessages -l es -i .venv -i .tools

wheel: $(UV)
	$(UV) build --wheel

node_modules: package-lock.json
	npm ci
	touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv
