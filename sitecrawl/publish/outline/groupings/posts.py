"""Groups blog posts by year, and posts, products and wiki articles by category."""

from collections import Counter

from sitecrawl.publish.outline.entry import Entry, Group
from sitecrawl.publish.outline.groupings.folders import Folders, Path
from sitecrawl.publish.outline.groupings.grouping import Grouping
from sitecrawl.publish.outline.hints import StructureHints
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.outline.labels import readable
from sitecrawl.rules.dates import date_in_path

_BLOG_FOLDERS = {"blog", "blogs", "news", "post", "posts", "journal", "announcements"}
_DEFAULT_CATEGORIES = {"uncategorized", "uncategorised", "default", "all"}
_NEARLY_ALL = 0.9


def find_posts(hints: StructureHints, folders: Folders, sidebars: Grouping) -> dict[Entry, str]:
    """Sets the rank of the posts, and returns the date of each, which may be empty."""
    dates = {hints.entries[number]: date for number, date, _ in hints.dates}
    articles = _articles_outside_manuals(hints, folders, sidebars)
    posts = {}
    for page in hints.entries[1:]:
        in_path = _date_before_the_slug(page.url)
        if in_path or page in articles or any(map(_names_a_blog, folders.path_of(page)[:-1])):
            page.rank = Rank.POST
            posts[page] = dates.get(page) or in_path
    return posts


def _articles_outside_manuals(hints: StructureHints, folders: Folders, sidebars: Grouping) -> set[Entry]:
    """The pages marked as articles, except those in manuals, which use the same markup.

    A top folder is a manual if sidebars list at least half of its articles.
    """
    articles = {hints.entries[number] for number, _, is_an_article in hints.dates if is_an_article}
    in_all = Counter(map(folders.top_folder_of, articles))
    listed = Counter(folders.top_folder_of(page) for page in articles if page in sidebars.places)
    manuals = {folder for folder, count in listed.items() if count >= in_all[folder] / 2}
    return {page for page in articles if folders.top_folder_of(page) not in manuals}


def _date_before_the_slug(url: str) -> str:
    date = date_in_path(url)
    return "-".join(filter(str.isdigit, date.parts)) if date and date.names_a_page else ""


def _names_a_blog(folder: str) -> bool:
    return folder.lower() in _BLOG_FOLDERS


def group_by_year(posts: dict[Entry, str], folders: Folders) -> None:
    """Adds a subgroup for each year to `folders`. Posts outside any folder go under "Blog"."""
    for page, date in posts.items():
        folder = folders.places[page] or folders.named("Blog", None)
        if folder.head is page:
            continue
        for group in folder.lineage():
            # Even a blog's only post is set apart from the other pages.
            group.may_be_small |= _names_a_blog(group.name)
        folders.places[page] = folders.for_label(date[: len("YYYY")], folder)


def categories(hints: StructureHints, folders: Folders) -> Grouping:
    """Puts each page in the largest of its categories."""
    grouping = Grouping("categories", weight=0.95, least_share=0.5)
    sizes = _sizes_of_telling_categories(hints)
    for number, names in hints.categories:
        page = hints.entries[number]
        path = folders.path_of(page)
        usable = [name for name in names if name in sizes and not _is_the_top_folder(name, path)]
        if usable and page is not hints.home:
            name = max(usable, key=sizes.__getitem__)
            grouping.put(page, _category_for(page, name, grouping, folders))
    for blog in {group.parent for group in grouping.places.values() if group}:
        grouping.keep_small_groups(grouping.places, blog)
    return grouping


def _category_for(page: Entry, name: str, grouping: Grouping, folders: Folders) -> Group:
    """The group for the category `name`. For a post, it is nested under the blog's folder."""
    blog = folders.top_folder_of(page) if page.rank is Rank.POST else None
    return grouping.named(readable(name) if name.islower() else name, blog)


def _sizes_of_telling_categories(hints: StructureHints) -> dict[str, int]:
    """The size of each category, except placeholders like "Uncategorized" and those that nearly all pages have."""
    sizes, pages = Counter[str](), 0
    for _, names in hints.categories:
        sizes.update(names)
        pages += 1
    return {name: size for name, size in sizes.items() if size < _NEARLY_ALL * pages and not _is_a_placeholder(name)}


def _is_a_placeholder(category: str) -> bool:
    return category.lower() in _DEFAULT_CATEGORIES or not any(map(str.isalpha, category))


def _is_the_top_folder(category: str, path: Path) -> bool:
    """Some generators give a page's top folder, such as "posts", as its category."""
    return bool(path) and category.islower() and readable(category).lower() == readable(path[0]).lower()
