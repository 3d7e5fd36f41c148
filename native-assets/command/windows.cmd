@echo off
rem The `ostium` command of the Windows package: the app's own runtime, as plain Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Ostium.exe" "%~dp0..\resources\app.asar\dist\node\cli.js" %*
