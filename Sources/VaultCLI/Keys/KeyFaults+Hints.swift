import VaultCore

extension SSHKeyFault {
    var hint: String {
        switch self {
        case .otherType: "`ssh-keygen -t ed25519` or `vault keygen` makes a key that works."
        case .otherFormat: "It takes an Ed25519 key as ssh-keygen writes it. Export it for OpenSSH."
        case .damaged: "Copy it again, whole."
        case .severalKeys: "Give the line of one key. Add each of the others as a member of its own."
        case .strayLine: "Give only lines that start with the key's type, such as ssh-ed25519."
        }
    }
}

extension KeeperFault {
    var hint: String {
        switch (keeper, cause) {
        case (.keyring, .notInstalled): "On Debian and Ubuntu it is in the package libsecret-tools."
        case (.age, .notInstalled): "Install age, and put it on PATH."
        case (.sshAdd, .notInstalled): "It comes with OpenSSH's client, and opens an SSH key that has a passphrase."
        case (.keyring, _): "It needs your desktop session, unlocked. Over SSH or in a container there is seldom one."
        case (.age, _): "Check the identity file, and that its plugin and device are there."
        case (.sshAdd, _): "Check that `ssh-keygen -y -f FILE` opens the key."
        }
    }
}
