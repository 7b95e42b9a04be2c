import TestSupport

extension Sandbox {
    /// A repository on `main` with a vault that holds `k`. In scripts, `edit NAME VALUE` sets an entry and commits, and
    /// `save` commits.
    static func withRepository() throws -> Sandbox {
        let box = try Sandbox.withVault()
        try box.addGitShortcuts()
        try box.shell("git init -qb main; git add .; edit k good").succeed()
        return box
    }

    func addGitShortcuts() throws {
        variables["GIT_EDITOR"] = "true"
        variables["VAULT_PROTECT_PASSPHRASE"] = "made-up passphrase"
        try write("../bin/edit", "#!/bin/sh -e\necho \"$2\" | vault set \"$1\"; git commit -qam \"set $1\"\n")
        try write("../bin/save", "#!/bin/sh -e\ngit commit -qam save\n")
        try shell("chmod +x ../bin/edit ../bin/save; git config --global pull.rebase false").succeed()
    }

    /// Another machine, whose key becomes a member in a commit of its own, with a clone of this repository.
    func colleague(_ name: String, as role: String, _ options: String...) throws -> Sandbox {
        let other = try Sandbox()
        try other.addGitShortcuts()
        try run(
            ["vault", "member", "add", name, other.vault("pubkey").succeed().text, "--role", role, "--yes"] + options
        )
        .succeed()
        try shell("save").succeed()
        try other.shell("git clone -q '\(work)' .; vault trust \(info().pin); vault ls").succeed()
        return other
    }

    @discardableResult
    func pull(from other: Sandbox) throws -> Outcome { try run(["git", "pull", "-q", other.work, "main"]) }

    /// Every value that the entry keeps.
    func keptValues(_ name: String) throws -> [String] {
        try (1...16).map { try vault("get", name, "--version", "\($0)") }.filter { $0.status == 0 }.map(\.text)
    }
}
