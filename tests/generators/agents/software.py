import re
from string import Template

from rlvr_generators.agents.library import LAYERS
from tests.generators.solving import solves


@solves("BugFix", "FeatureAdd", levels=(0, 3, 6, 9), seeds=2)
def software(prompt, use):
    """Rewrites each function from its docstring, or from the issue. It knows the library, as a model knows English,
    so it shows that the texts hold every constant and name; not that a template's words fit its code."""
    readme = re.sub(r"\s+", " ", use("shell", command="cat README.md"))
    words = re.search(
        r"on (?P<many>\w+)\. Each (?P<one>\w+) .* `(?P<a>\w+)` and `(?P<b>\w+)`.* a `(?P<kind>\w+)`", readme
    )
    wanted = dict(re.findall(r"^- (\w+)\(\w+\): (.*?)(?: So \w+\(.*)?$", prompt, re.MULTILINE))
    for path in re.findall(r"^(?!tests)\w+/[a-z]+\.py$", use("view"), re.MULTILINE):
        head, *functions = use("shell", command=f"cat {path}").removesuffix("\n[exit status 0]").split("\n\n\ndef ")
        for at, function in enumerate(functions):
            header, doc = function.partition("\n")[0], re.search(r'"""(.*)"""', function, re.DOTALL)
            doc = " ".join(doc[1].split()) if doc else wanted[header.partition("(")[0]]
            for template in (template for layer in LAYERS for template in layer.templates):
                pattern = re.escape(Template(template.doc).safe_substitute(words.groupdict()))
                for name in set(re.findall(r"\\\$(\w+)", pattern)):
                    pattern = pattern.replace(rf"\${name}", rf"(?P<{name}>\w+)", 1).replace(rf"\${name}", r"\w+")
                if match := re.fullmatch(pattern, doc):
                    body = Template(template.body).substitute(words.groupdict() | match.groupdict())
                    functions[at] = header + f"\n{body}".replace("\n", "\n    ")
        use("edit", path=path, old="", new="\n\n\ndef ".join([head, *functions]) + "\n")
    use("submit")
