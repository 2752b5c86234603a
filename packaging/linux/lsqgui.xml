<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lsqgui-project">
    <comment>lsqgui project</comment>
    <comment xml:lang="zh_CN">lsqgui 项目</comment>
    <sub-class-of type="application/zip"/>
    <icon name="lsqgui"/>
    <glob pattern="*.lsq"/>
  </mime-type>
</mime-info>
