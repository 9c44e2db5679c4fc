// What the forms that narrow a list have in common.
"use strict";

/** Sets each field from the address. A choice that the form does not have is left at its first. */
lorelake.fillFromAddress = (form) => {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const field of form.querySelectorAll("[name]")) {
    field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
};

/** Withholds each choice that would empty the list. `findsAny` is given a field's name and value, as `{name: value}`. */
lorelake.offerChoices = (form, findsAny) => {
  for (const { name, options } of form.querySelectorAll("select")) {
    for (const option of options) {
      // Safari shows hidden options.
      option.hidden = option.disabled = Boolean(option.value) && !option.selected && !findsAny({ [name]: option.value });
    }
  }
};
