# PyInstaller runs this file, and gives it the names that it does not import. `__main__.py` prepares the folder.
import sys
from pathlib import Path

from packager import contents, licences, project

folder, *hooks = sys.argv[1:]
package, icons = Path(folder, "nndgui"), Path(folder)
version = project()["version"]

analysis = Analysis(
    [str(Path(folder, "entry.py"))],
    datas=[(str(package / name), f"nndgui/{name}") for name in ("demos", "docs", "resources")],
    hiddenimports=[*contents.our_modules(package), *contents.FOR_OWN_DEMOS],
    excludes=contents.excluded_modules(),
    runtime_hooks=hooks,
)
binaries, data = contents.used(analysis.binaries, analysis.datas)
licences.gather(Path(folder, "licences"), binaries)
code = PYZ(analysis.pure)


def program(name, console):
    icon = {"win32": str(icons / "nndgui.ico")}.get(sys.platform)
    return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


programs = [program("nndgui", console=sys.platform == "linux")]
if sys.platform == "win32":  # there a program either always has a console or never
    programs.append(program("nndgui-command", console=True))
app = COLLECT(*programs, binaries, data, name="nndgui", upx=False)

if sys.platform == "darwin":
    lesson = "org.nndgui.lesson"
    BUNDLE(
        app,
        name="nndgui.app",
        icon=str(icons / "nndgui.icns"),
        bundle_identifier="org.nndgui.app",
        version=version,
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "zh-Hans"],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "nndgui lesson",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [lesson],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": lesson,
                    "UTTypeDescription": "nndgui lesson",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["nnd"]},
                }
            ],
        },
    )
