name: Prepare to build
description: Adds what this project's own workflows need to Swift's Linux image, or to a macOS runner.

runs:
  using: composite
  steps:
    - if: runner.os == 'Linux'
      shell: sh
      run: apt-get update -qq && apt-get install -y -qq --no-install-recommends make curl bzip2 ca-certificates

    # No Xcode for macOS 15 has Swift 6.3, so it gives only the SDK.
    - if: runner.os == 'macOS'
      shell: bash
      env:
        RELEASE: swift-6.3.1-RELEASE
        FOLDER: swift-6.3.1-release
      run: |
        sudo xcode-select --switch /Applications/Xcode_26.3.app
        curl --fail --location --retry 3 --output "$RUNNER_TEMP/swift.pkg" \
          "https://download.swift.org/$FOLDER/xcode/$RELEASE/$RELEASE-osx.pkg"
        pkgutil --check-signature "$RUNNER_TEMP/swift.pkg"
        installer -pkg "$RUNNER_TEMP/swift.pkg" -target CurrentUserHomeDirectory
        echo "$HOME/Library/Developer/Toolchains/$RELEASE.xctoolchain/usr/bin" >>"$GITHUB_PATH"
