"""Sites: their levels, their keyed or named places, and the labels that say so."""

from dataclasses import replace

from .author import Author
from .blocks import Block, Label, Map, Paragraph
from .decoys import decoy
from .keys import GROUPED, SCHEMES, joint_key, key_series
from .listing import Entry, add_slips, head_parts, set_entries, table_head, weighted

# The pools that name a site, name its places and describe them.
THEMES = {
    "dungeon": ("site_name", "room_name", ["room"] * 4 + ["scenery"] * 2 + ["occupant"] * 2),
    "odd": ("site_name", "odd_name", ["room", "scenery", "scenery", "occupant", "occupant", "person"]),
    "house": ("house_name", "house_room", ["room"] * 3 + ["scenery"] * 2 + ["occupant", "person"]),
    "outdoors": ("wild_name", "wild_place", ["outdoors"] * 3 + ["scenery", "occupant"]),
    "ruined shops": ("ruin_name", "ruined_shop", ["room", "scenery", "ruin", "ruin", "occupant"]),
}
THEME_WEIGHTS = {"dungeon": 45, "odd": 20, "house": 15, "outdoors": 12, "ruined shops": 8}


class SiteWriter:
    """Writes the sites of one book, which share a scheme of keys and a manner."""

    def __init__(self, author: Author, site_count: int, is_keyed: bool) -> None:
        self.author, self.site_count, self.is_keyed = author, site_count, is_keyed
        random, style = author.random, author.style
        self.scheme = weighted(random, SCHEMES)
        is_headed = style.layout == "heading"
        self.has_names = not is_keyed or style.form[0] == "N" or author.chance(0.94 if is_headed else 0.62)
        self.length = random.choice([2, 3, 5, 7, 10, 14, 30] if is_headed else [0.7, 1, 2, 3, 4, 6]) * (
            0.5 + author.scale / 2
        )
        self.is_legend = is_keyed and self.has_names and style.layout in ("hanging", "plain") and author.chance(0.15)
        self.maps = weighted(random, {"labelled": 40, "unlabelled": 28, "none": 32})
        self.has_callouts = style.layout in ("heading", "run-in") and author.chance(0.2)
        self.sites_run_on, self.levels_run_on = author.chance(0.25), author.chance(0.5)
        self.word = author.prose.name("key_word")
        self.reference = random.choice(["§", "§", "(§)", "form", f"{self.word.lower()} §", f"{self.word} §"])
        self.level_pool = random.choice(["level_counted", "level_counted", "level_named", "level_both", ""])
        self.note = random.choice([""] * 9 + [" ({1-9}00 XP)", " ({2-6}0’ x {2-6}0’)"])
        self.site_rank, self.level_rank = random.choice([(1, 2), (1, 2), (1, 2), (2, 2), (2, 3), (1, 1)])
        self.prefix_is_initial = author.chance(0.5)
        self._next, self._group, self._site, self._prefix = 1, 0, 0, ""
        placing = "call-outs" if self.has_callouts else style.layout
        author.notes.append(f"{placing} '{style.form}' {self.scheme if is_keyed else 'no'} keys, map {self.maps}")

    def write(self, title: str) -> tuple[list[Block], Label]:
        """The next site's blocks and its label. A book's only site may go by the book's title."""
        author, random, house = self.author, self.author.random, self.author.house
        self._site += 1
        if self._site > 1 and author.chance(0.15):
            self._change_scheme()
        theme = "outdoors" if self.scheme == "hex" else weighted(random, THEME_WEIGHTS)
        name = author.prose.name(THEMES[theme][0])
        blocks: list[Block] = []
        is_announced = self._site == 1 or self.sites_run_on or not self.is_keyed or author.chance(0.92)
        if not is_announced:
            name = ""
        elif self.site_count > 1 or author.chance(0.5):
            lead = author.prose.say(random.choice([""] * 6 + ["Part §: ", "Chapter §: "]))
            blocks.append(house.heading(lead.replace("§", str(self._site)) + name, self.site_rank))
        else:
            name = title
            if author.chance(0.7):
                blocks.append(house.heading(author.prose.name("key_heading"), random.choice([1, 2])))
        if author.chance(0.65) or not is_announced:
            blocks += author.filler(["site_intro", "site_intro", "story"])
        if author.chance(0.22):
            blocks += decoy(author, random.choice(["encounters", "encounters", "events", "finds", "rumours"]), 2)
            if author.chance(0.8):
                blocks.append(house.heading(author.prose.name("key_heading"), 2))
        if self.scheme != "prefixed" and self._site > 1 and not self.sites_run_on:
            self._group *= author.chance(0.5)
        if not self.sites_run_on:
            self._next = 1
        level_count = 1 if self.scheme == "hex" else random.choice([1] * (3 + 2 * self.site_count) + [2, 2, 3, 4])
        self._prefix = name.split()[-1][0] if name and self.prefix_is_initial and level_count == 1 else ""
        self._prefix = self._prefix if self._prefix.isascii() and self._prefix.isupper() else ""
        levels = []
        for number in range(1, level_count + 1):
            self._group += 1
            if number > 1 and author.chance(0.06):
                self._change_scheme()
            if self.scheme in GROUPED or (number > 1 and not self.levels_run_on):
                self._next = 1
            most = max(6, random.choice([10, 14, 20, 30, 45, 60]) // (level_count * self.site_count))
            count = author.some(
                2 if author.chance(0.08 * self.site_count - 0.05) else max(5, round(most * author.scale / 2)), most
            )
            if level_count * self.site_count == 1 and count > 4:
                count = max(count, random.randint(5, 14))
            level: Label = {"number": number, "map_pages": [], "areas": []}
            if level_count > 1:
                blocks += self._level_heading(number)
            blocks += self._level(level, theme, count if self.scheme == "number" else min(count, 24), name)
            levels.append(level)
        author.notes.append(f"{theme} site of {level_count} level(s)")
        return blocks, {"name": name, "levels": levels}

    def _change_scheme(self) -> None:
        self.scheme, self._next = self.author.random.choice(["number", "letter", "prefixed"]), 1

    def _level_heading(self, number: int) -> list[Paragraph]:
        author = self.author
        keys_show_it = self.is_keyed and (self.scheme in GROUPED or not self.levels_run_on)
        if not self.level_pool and keys_show_it:
            return []
        text = author.prose.name(self.level_pool or "level_counted").replace("§", str(number))
        return [
            author.house.heading(text, self.level_rank),
            *(author.filler(["site_intro"], 1) if author.chance(0.4) else []),
        ]

    def _level(self, level: Label, theme: str, count: int, site_name: str) -> list[Block]:
        author, house = self.author, self.author.house
        if self.is_keyed:
            keys = key_series(author.random, self.scheme, count, self._next, self._group, self._prefix)
            self._next += count
            if count > 5 and author.chance(0.1):
                del keys[author.random.randrange(2, count - 1)]
            entries = self._keyed_entries(level, theme, keys)
        else:
            entries = self._named_entries(level, theme, min(count, 16))
        add_slips(author.random, author.style, entries)
        is_labelled = self.maps == "labelled" and (self.is_keyed or author.chance(0.4))
        map_ = Map([area["key"] if is_labelled else "" for area in level["areas"]], level["map_pages"])
        map_.caption = site_name if author.chance(0.25) else ""
        if self.has_callouts:
            callouts = [set_entries(house, author.style, [replace(e, more=[])], self.word) for e in entries]
            return [replace(map_, fills_page=True, callouts=callouts)]
        rows = set_entries(house, author.style, entries, self.word)
        if author.style.layout == "table" and author.chance(0.7):
            titles = [author.random.choice(["#", self.word]), *author.prose.say("Name [Description|Contents]").split()]
            rows.insert(0, table_head(house, rows, titles))
        blocks: list[Block] = [*rows]
        if len(entries) > 8 and author.chance(0.12):
            # A heading that divides a level without starting another.
            starts = [index for index, row in enumerate(rows) if row.labels]
            blocks.insert(author.random.choice(starts[3:-2]), house.heading(author.prose.name("zone_name"), 2))
        if self.maps != "none":
            map_.fills_page = not house.family.endswith("sheet") and author.chance(0.35 * author.scale)
            starts = [index for index, block in enumerate(blocks) if isinstance(block, Paragraph) and block.labels]
            blocks.insert(author.random.choice([0, 0, len(blocks), author.random.choice(starts)]), map_)
        return blocks

    def _place(self, theme: str, key: str, references: list[str]) -> Entry:
        author = self.author
        _, names, sources = THEMES[theme]
        is_named = self.has_names or author.chance(0.05)
        entry = Entry(key, author.prose.name("odd_name" if author.chance(0.15) else names) if is_named else "", "")
        if self.is_legend:
            return entry
        if entry.name and self.note:
            entry.note = author.prose.say(self.note)
        if references and self.reference:
            sources = [*sources, "reference"]
        author.body(entry, sources, min(self.length, 2) if self.has_callouts else self.length, references)
        if self.length >= 2 and author.chance(0.18):
            entry.more.append(author.house.paragraph(author.prose.name("stat_line")))
        if self.length >= 2 and author.chance(0.05):
            entry.more += author.small_table()
        return entry

    def _references(self, keys: list[str]) -> list[str]:
        if self.author.chance(0.3):
            return []
        if self.reference == "form":
            return [head_parts(self.author.style.form, key, "", self.word)[0].strip(" .:-–—") for key in keys]
        return [self.reference.replace("§", key) for key in keys]

    def _keyed_entries(self, level: Label, theme: str, keys: list[str]) -> list[Entry]:
        author = self.author
        entries: list[Entry] = []
        references, left = self._references(keys), list(keys)
        irregularity = author.random.choice([0, 0, 0.03, 0.08])
        while left:
            is_joint = entries and len(left) > 2 and self.scheme != "hex" and author.chance(irregularity)
            size = author.random.choice([2, 2, 3]) if is_joint else 1
            members, left = left[:size], left[size:]
            key = joint_key(author.random, members, author.prose.say("and")) if is_joint else members[0]
            at = keys.index(members[0])
            nearby = references[max(0, at - 2) : at] + references[at + size : at + size + 2]
            entry = self._place(theme, key, nearby * (len(keys) // 3) + references)
            entry.labels = [{"key": member, "name": entry.name} for member in members]
            for label in entry.labels if is_joint else []:
                label["printed"] = key
            level["areas"] += entry.labels
            entries.append(entry)
            if self.has_names and key[-1].isdigit() and not is_joint and author.chance(irregularity):
                if author.chance(0.5):
                    # 4a and 4b stand in place of 4.
                    del entries[-1], level["areas"][-1]
                for letter in author.random.choice(["ab", "ab", "abc", "AB"]):
                    part = self._place(theme, key + letter, references)
                    part.labels = [{"key": part.key, "name": part.name}]
                    level["areas"] += part.labels
                    entries.append(part)
            if self.has_names and author.chance(irregularity / 3):
                unkeyed = self._place(theme, "", references)
                unkeyed.labels = [{"key": unkeyed.name, "name": unkeyed.name, "why": "a place with no key"}]
                author.optional_areas += unkeyed.labels
                entries.append(unkeyed)
        return entries

    def _named_entries(self, level: Label, theme: str, count: int) -> list[Entry]:
        author = self.author
        places = list({entry.name: entry for entry in (self._place(theme, "", []) for _ in range(count))}.values())
        entries, asides = [], author.random.choice([0, 0.1, 0.25])
        for entry in places:
            if author.chance(0.25):
                entry.text += " " + author.prose.sentences(["reference"], 1, [place.name for place in places])
            entry.labels = [{"key": entry.name, "name": entry.name}]
            level["areas"] += entry.labels
            entries.append(entry)
            if author.chance(asides):
                names, source = author.random.choice(
                    [("person_name", "person"), ("story_heading", "story"), ("beast_name", "beast")]
                )
                entries.append(author.body(Entry("", author.prose.name(names), ""), [source], min(self.length, 3)))
        return entries
