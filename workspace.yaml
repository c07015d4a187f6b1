load_from:
  - python_module:
      module_name: bocajarro_assets.workspace
      location_name: bocajarro
