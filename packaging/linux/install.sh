#!/bin/sh
# Adds the bundle in this folder to the user's applications menu, and registers .lsq files.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$share/applications" "$share/mime/packages" "$share/icons/hicolor/scalable/apps"
{
    grep -v '^Exec=' "$here/lsqgui.desktop"
    printf 'Exec="%s/lsqgui" %%f\n' "$here"
} > "$share/applications/lsqgui.desktop"
cp "$here/lsqgui.xml" "$share/mime/packages/"
cp "$here/lsqgui.svg" "$share/icons/hicolor/scalable/apps/"
if command -v update-mime-database >/dev/null; then update-mime-database "$share/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$share/applications"; fi
echo "lsqgui is now in the applications menu."
