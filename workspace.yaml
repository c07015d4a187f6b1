load_from:
  - python_module:
      module_name: bocajarro_assets.definitions
      location_name: bocajarro
