appId: org.ostium.workstation
productName: Ostium
artifactName: ostium-${version}-${os}-${arch}.${ext}
icon: native-assets/icon.png
directories:
  output: release
  buildResources: native-assets
files:
  - dist/**
  # Of the font packages, only the faces that the report sets.
  - '!node_modules/dejavu-fonts-ttf/ttf/!(DejaVuSansCondensed|DejaVuSansCondensed-Bold).ttf'
  - '!node_modules/@fontsource/unifont/files/*.woff2'
  - '!**/*.map'
npmRebuild: false
publish: null

electronFuses:
  # The `ostium` command is this runtime as plain Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

fileAssociations:
  - { ext: dcm, name: DICOM file, mimeType: application/dicom, role: Viewer }
  - { ext: nii, name: NIfTI image, mimeType: application/x-nifti, role: Viewer }
  - { ext: nrrd, name: NRRD image, mimeType: application/x-nrrd, role: Viewer }
  - { ext: mha, name: MetaImage, mimeType: application/x-metaimage, role: Viewer }
  - { ext: ostium, name: Ostium workspace, mimeType: application/x-ostium-workspace, role: Editor }

linux:
  target: [tar.gz, AppImage]
  category: Science;MedicalSoftware
  executableName: ostium-workstation
  extraFiles:
    - { from: native-assets/command/linux.sh, to: ostium }

win:
  target: [nsis]
  extraFiles:
    - { from: native-assets/command/windows.cmd, to: bin/ostium.cmd }

nsis:
  # Windows registers file associations only for an install for all users.
  perMachine: true

mac:
  target: [dmg]
  category: public.app-category.medical
  extraResources:
    - { from: native-assets/command/macos.sh, to: ostium }
