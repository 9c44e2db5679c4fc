load_from:
  - python_module:
      module_name: lorelake_assets.definitions
      attribute: defs
      location_name: lorelake
