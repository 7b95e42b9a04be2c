import TestSupport

/// A team that passes its vault around by one route. The owner has published `Sandbox.teamEntries`.
final class Exchange {
    enum Route {
        case merge, rebase
        case sync(endpoint: String)
    }

    let owner: Sandbox
    private let route: Route

    init(by route: Route) throws {
        self.route = route
        owner = try Sandbox.withVault()
        try owner.fillForTeam()
        try prepare(owner)
        if case .sync = route {
            try owner.vault("remote", "set", Sandbox.remoteURL).succeed()
        } else {
            try owner.shell("git init -q --bare -b main ../origin; git init -qb main; git remote add origin ../origin")
                .succeed()
            try owner.shell("git add .; save; git push -qu origin main").succeed()
        }
        try share(owner).succeed()
    }

    /// Without `folders`, a writer of the whole vault.
    func join(_ name: String, _ folders: String...) throws -> Sandbox {
        let box = try Sandbox()
        try prepare(box)
        let add = ["vault", "member", "add", name, try box.vault("pubkey").text, "--role", "writer", "--yes"]
        try owner.run(add + Sandbox.only(folders)).succeed()
        try share(owner).succeed()
        if case .sync = route {
            try box.vault("clone", Sandbox.remoteURL, ".").succeed()
        } else {
            try box.shell("git clone -q '\(owner.root)/origin' .").succeed()
        }
        try box.vault("trust", owner.info().pin).succeed()
        if case .sync = route { try box.sync() } else { try box.vault("git", "setup").succeed() }
        return box
    }

    /// One change, which git gets as a commit of its own.
    func edit(_ name: String, on box: Sandbox) throws {
        try box.put(name, "new value of " + name)
        if case .sync = route { return }
        try box.shell("save").succeed()
    }

    /// Takes in what the others have published, and publishes.
    func share(_ box: Sandbox) throws -> Outcome {
        let commit = "git diff --quiet || save; "
        return switch route {
        case .merge: try box.shell(commit + "git pull -q; git push -q")
        case .rebase: try box.shell(commit + "git pull -q --rebase; git push -q")
        case .sync: try box.vault("sync")
        }
    }

    /// The entries that hold a value from `edit`, as the owner finds them in a sound file.
    func edited() throws -> [String] {
        try share(owner).succeed()
        try owner.vault("verify").succeed()
        if case .sync = route {} else { try owner.vault("git", "check").succeed() }
        return try owner.vault("ls").succeed().lines.filter { try owner.get($0) == "new value of " + $0 }
    }

    private func prepare(_ box: Sandbox) throws {
        guard case .sync(let endpoint) = route else { return try box.addGitShortcuts() }
        for (name, value) in Sandbox.awsVariables(endpoint) { box.variables[name] = value }
    }
}
