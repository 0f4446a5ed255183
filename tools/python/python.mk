# The Python package: `make wheel`, and `make python ONLY=NAME` for its tests.
PACKAGES += python3-numpy python3-pandas python3-pip python3-setuptools python3-wheel python3-venv
# Lets Python import the package from the checkout.
IN_PLACE = PYTHONPATH=tools/python HECTOR_LIBRARY=$(abspath $(SHARED_LIBRARY)) HECTOR=$(BUILD)/hector PYTHONDONTWRITEBYTECODE=1

.PHONY: wheel python
wheel: library
	BUILD=$(BUILD) $(PYTHON) -m pip wheel -q --no-index --no-deps --no-build-isolation -w $(BUILD) tools/python

# The interpreter cannot load a sanitized library, nor handle the time limit's signal while it is inside the library.
test: $(if $(SANITIZE),,python)
python: all
	$(IN_PLACE) $(PYTHON) -m pytest -q -rs -p no:cacheprovider --timeout-method=thread tests/python $(if $(ONLY),-k '$(ONLY)')
