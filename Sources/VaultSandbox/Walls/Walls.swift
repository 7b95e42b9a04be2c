import VaultEngine
import VaultSystem
import VaultText

/// Decides what of this machine's disk a sandbox sees.
///
/// An earlier command may have changed anything in a writable folder. So what is found there can only narrow the
/// sandbox: no link in it is followed out, and no program in it is run outside.
package struct Walls {
    private static let mountLimit = 900
    private static var system: [String] {
        [
            "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store",
            "/sys/devices/system/cpu",
        ]
    }
    /// The sandbox has its own, and the machine's would give away processes, terminals and servers.
    private static var neverShown: [String] { ["/proc", "/dev", Provisions.folder] }

    private(set) var mounts = Mounts()
    let workingFolder: String
    /// `PATH`, without the folders that the sandbox can write to.
    private(set) var trustedPath = Variables([:])
    /// Where a new file would make git read another folder's config and hooks.
    private(set) var gitRedirections: [String] = []
    private(set) var hiddenInProject: [String] = []
    private let home: String?
    private let places: PrivatePlaces
    private let writable: [String]

    /// `project` is the writable folder. `guarded` stay read-only wherever they are shown.
    package init(project: String, guarding guarded: [String], options: SandboxOptions, setup: Setup) throws {
        workingFolder = try Path.workingFolder()
        let givenHome = try (setup.variables["HOME"] ?? Path.accountHome()).map(RealPath.init)
        home = givenHome?.path
        places = PrivatePlaces(setup, home: home)
        let root = try RealPath(project).path
        let (toRead, toWrite) = try (options.readable.map(RealPath.init), options.writable.map(RealPath.init))
        writable = [root] + toWrite.map(\.path)
        let named = (toRead + toWrite).map(\.path)
        if ([home ?? "/"] + Self.system).contains(where: { $0.isWithin(root) }), !named.contains(root) {
            throw SandboxError.folderTooWide(root)
        }

        for case let scratch? in ["/tmp", "/var/tmp", "/run", home] where scratch != "/" { mounts[scratch] = .scratch }
        if let givenHome { mounts.addLinks(to: givenHome) }
        for folder in Self.system { show(try RealPath(folder)) }
        try add(RealPath(root), as: .writable)
        for path in toWrite { try add(path, as: .writable) }
        for path in toRead { try add(path, as: .readable) }
        showPrograms(on: setup.variables["PATH"] ?? "/usr/local/bin:/usr/bin:/bin")

        let repositories = toWrite.map(\.path).filter { Path.name(of: $0) == ".git" || Path.exists($0 + "/.git") }
        for folder in [root] + repositories where !(home ?? "/").isWithin(folder) || folder == root {
            try narrow(folder, but: named)
        }
        if let log = options.log {
            try requireNoPlantedLink(RealPath(log))
            // Only what exists can be guarded.
            if !Path.exists(log) { _ = try File.appending(to: log) }
        }
        for path in guarded + [options.log].compactMap({ $0 }) { mounts.makeReadOnly(try RealPath(path).path) }
        if CurrentProcess.user == CurrentProcess.root { hideRootsOwn(in: "/etc", but: named) }
        hidePrivatePlaces()
        guard mounts.sorted.count <= Self.mountLimit else { throw SandboxError.tooManyMounts(limit: Self.mountLimit) }
    }

    var keyFiles: [FileStatus] { places.keyFiles }

    private func isWritable(_ path: String) -> Bool { writable.contains(where: path.isWithin) }

    private func requireNoPlantedLink(_ real: RealPath) throws(SandboxError) {
        for link in real.links {
            let around = writable.filter(link.path.isWithin)
            guard around.allSatisfy(real.path.isWithin) else { throw .linkLeadsOut(link: link.path) }
        }
    }

    private mutating func add(_ real: RealPath, as kind: Mounts.Kind) throws {
        _ = try RawPath(real.path.utf8).status(followingLinks: true)
        try requireNoPlantedLink(real)
        guard !(Self.neverShown + places.sealed).contains(where: real.path.isWithin), real.path != "/run",
            !places.folders.contains(real.path)
        else { throw SandboxError.alwaysHidden(real.path) }
        mounts[real.path] = kind
        mounts.addLinks(to: real)
    }

    /// For what nobody named, so it gives way wherever there is doubt. Returns whether `real` is shown.
    @discardableResult
    private mutating func show(_ real: RealPath) -> Bool {
        guard Path.exists(real.path), !isWritable(real.path), !real.links.contains(where: { isWritable($0.path) }),
            !(Self.neverShown + places.sealed + places.folders).contains(where: real.path.isWithin),
            !(home ?? "/").isWithin(real.path) || Self.system.contains(real.path), mounts[real.path] != .scratch
        else { return false }
        if !mounts.shows(real.path) { mounts[real.path] = .readable }
        mounts.addLinks(to: real)
        return true
    }

    private func isSystem(_ path: String) -> Bool { Self.system.contains(where: path.isWithin) }

    private mutating func showPrograms(on searchPath: String) {
        let folders = searchPath.split(separator: ":").map(String.init).filter(Path.isAbsolute)
        let trusted = folders.compactMap { try? RealPath($0) }.filter { show($0) }.map(\.path)
        trustedPath = Variables(["PATH": trusted.isEmpty ? "/usr/bin" : trusted.joined(separator: ":")])
        var (waiting, seen) = (trusted, Set<String>())
        while let folder = waiting.popLast() {
            guard !isSystem(folder), seen.insert(folder).inserted else { continue }
            showInstallation(around: folder)
            // pipx, uv and the like put only a link on PATH, and a virtual environment links to its Python.
            let targets = linkedPrograms(in: folder).filter { show($0) }.map { Path.folder(of: $0.path) }
            waiting += targets.filter { Path.name(of: $0) == "bin" }
        }
    }

    private func linkedPrograms(in folder: String) -> [RealPath] {
        ((try? RawPath(folder.utf8).names()) ?? []).compactMap { name in
            let path = Path.join(folder, String(decoding: name, as: UTF8.self))
            // Most links name a file beside them.
            guard RealPath.target(ofLink: path)?.utf8.contains(.slash) == true, let status = FileStatus(path: path),
                status.kind == .regular, status.permissions & 0o111 != 0
            else { return nil }
            return try? RealPath(path)
        }
    }

    /// Programs in `bin` need what lies beside it. The whole of the folder above would be too much: `~/.cargo` holds
    /// a token, and `~/.local` the keyring.
    private mutating func showInstallation(around folder: String) {
        guard ["bin", "sbin", "shims"].contains(Path.name(of: folder)) else { return }
        for name in ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "versions", "version"] {
            let path = Path.join(Path.folder(of: folder), name)
            if Path.exists(path), let real = try? RealPath(path) { show(real) }
        }
    }

    /// What the command line names stays as it says.
    private mutating func narrow(_ folder: String, but named: [String]) throws {
        let survey = ProjectSurvey(of: folder)
        var guarded = survey.guarded
        for git in survey.gitFolders where !Path.exists(git + "/commondir") && mounts.kind(over: git) == .writable {
            try? Path.makeFolders(git + "/hooks")
            guarded.append(git + "/hooks")
            gitRedirections.append(git + "/commondir")
        }
        if !survey.gitFolders.isEmpty, let hooks = configuredHooks(in: folder) { guarded.append(hooks) }
        func real(_ paths: [String]) -> [String] {
            paths.compactMap { try? RealPath($0).path }.filter { !named.contains($0) && isWritable($0) }
        }
        for path in real(guarded) where path != folder { mounts.makeReadOnly(path) }
        let secret = real(survey.secret)
        for path in secret { mounts.hide(path) }
        hiddenInProject += secret
    }

    /// `core.hooksPath` may name a folder of the work tree.
    private func configuredHooks(in folder: String) -> String? {
        let variables = Variables(["PATH": trustedPath["PATH"] ?? "", "HOME": home ?? "/"])
        let question = ["git", "rev-parse", "--git-path", "hooks"]
        guard let answer = try? ChildProcess.run(question, variables: variables, folder: folder, outputLimit: 1 << 16),
            answer.succeeded
        else { return nil }
        let path = String(decoding: answer.output.dropLast(), as: UTF8.self)
        return Path.isAbsolute(path) ? path : Path.join(folder, path)
    }

    /// Root has no privileges inside, but still owns the password hashes and the host's keys.
    private mutating func hideRootsOwn(in folder: String, but named: [String]) {
        for name in (try? RawPath(folder.utf8).names()) ?? [] {
            let path = Path.join(folder, String(decoding: name, as: UTF8.self))
            guard let status = FileStatus(path: path, followingLinks: false), !named.contains(path) else { continue }
            if status.permissions & 0o004 == 0 {
                if status.size > 0 { mounts.hide(path) }
            } else if status.kind == .folder, name != Bytes("alternatives".utf8), name != Bytes("certs".utf8) {
                hideRootsOwn(in: path, but: named)
            }
        }
    }

    private mutating func hidePrivatePlaces() {
        // Only what exists can be covered, and an agent may start later.
        for folder in places.ownFolders where mounts.shows(folder) { try? Path.makeFolders(folder) }
        for path in (places.folders + places.sealed).sorted() { mounts.hide(path) }
        mounts.tidy(hidden: places.sealed)
    }
}
