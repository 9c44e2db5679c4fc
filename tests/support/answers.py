"""Builds raw survey and census answers: `survey_of(dungeon("Keep", level(area("1", "Hall", 3))))`."""


def area(key, name="", *pages):
    return {"key": key, "name": name, "source_pages": list(pages or [1]), "kind": "room"}


def level(*areas, number=1, map_pages=()):
    return {"number": number, "map_pages": list(map_pages), "areas": list(areas)}


def dungeon(name, *levels):
    return {"name": name, "levels": list(levels)}


def survey_of(*dungeons, **fields):
    town = {"name": "", "description": "", "services": []}
    blank = {"title": "", "description": "", "hooks": [], "town": town, "monster_names": []}
    return blank | {"dungeons": list(dungeons)} | fields


def census_of(survey):
    """The census that agrees with a survey."""

    def counted(floor):
        return {"number": floor["number"], "first_key": floor["areas"][0]["key"], "last_key": floor["areas"][-1]["key"]}

    return {"dungeons": [dungeon(site["name"], *map(counted, site["levels"])) for site in survey["dungeons"]]}


def within(survey, first_page, last_page):
    """The part of a survey that one window would report."""
    sites = []
    for site in survey["dungeons"]:
        floors = [
            floor | {"areas": areas}
            for floor in site["levels"]
            if (areas := [one for one in floor["areas"] if first_page <= one["source_pages"][0] <= last_page])
        ]
        if floors:
            sites.append(dungeon(site["name"], *floors))
    return survey | {"dungeons": sites}
