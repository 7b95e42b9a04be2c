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
    /// The small files beside programs on `PATH` that say which version they are. A copy shows them as well as a mount.
    private(set) var versionFiles: [String] = []
    private(set) var hiddenInProject: [String] = []
    package private(set) var warnings: [String] = []
    private var pins: [CommonFolderPin] = []
    private var controlsAtStart: Set<Bytes> = []
    private let home: String?
    private let places: PrivatePlaces
    private let writable: [String]

    /// `project` is the writable folder. `guarded` stay read-only wherever they are shown.
    package init(
        project: String, guarding guarded: [String], hiding rootsFiles: RootsFiles, options: SandboxOptions,
        setup: Setup
    ) throws {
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

        let survey = hideSecrets(alsoIn: toRead.map(\.path), but: named)
        if let log = options.log {
            try requireNoPlantedLink(RealPath(log))
            // Only what exists can be guarded.
            if !Path.exists(log) { _ = try File.appending(to: log) }
        }
        var isBuilt = false
        defer { if !isBuilt { for pin in pins { pin.release() } } }
        let files = guarded + [options.log].compactMap { $0 }
        try protect(files, and: survey, but: toWrite.map(\.path), variables: setup.variables)
        for path in rootsFiles.paths(but: named) { mounts.hide(path) }
        hidePrivatePlaces()
        guard mounts.count <= Self.mountLimit else { throw SandboxError.tooManyMounts(limit: Self.mountLimit) }
        isBuilt = true
    }

    /// For when the command has ended. No mount can keep it from making new files, so this returns a warning of those
    /// that would steer a program outside.
    package func takeDown() -> String? {
        for pin in pins { pin.release() }
        let now = ProjectSurvey(of: writable, skipping: unsurveyed, findsSecrets: false).controls
        let new = Set(now.filter { !controlsAtStart.contains(Bytes($0.utf8)) && mounts[$0] != .readable }).sorted()
        guard !new.isEmpty else { return nil }
        let shown = new.prefix(20).map { String(decoding: JSON.string($0).compact, as: UTF8.self) }
        return "new or locked since the sandbox started, and able to steer git, direnv or vault outside it: "
            + shown.joined(separator: ", ") + (new.count > 20 ? " and \(new.count - 20) more" : "")
            + ". Check each before you run those here"
    }

    var keyFiles: [FileStatus] { places.keyFiles }

    func showsReadOnly(_ real: String) -> Bool {
        mounts.kind(over: real) == .readable && !Self.neverShown.contains(where: real.isWithin)
    }

    /// Also where the file is only a link to what is shown.
    func showsInHome(_ name: String) -> Bool {
        guard let home, let real = try? RealPath(Path.join(home, name)) else { return false }
        return mounts.shows(real.path)
    }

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
        ((try? RawPath(folder.utf8).namesOfPossibleLinks()) ?? []).compactMap { bytes in
            let name = String(decoding: bytes, as: UTF8.self)
            let path = Path.join(folder, name)
            // Most links name a file beside them.
            guard RealPath.target(ofLink: path)?.utf8.contains(.slash) == true, let status = FileStatus(path: path),
                status.kind == .regular, status.permissions & 0o111 != 0
            else { return nil }
            return try? RealPath(name, below: folder)
        }
    }

    /// Programs in `bin` need what lies beside it. The whole of the folder above would be too much: `~/.cargo` holds
    /// a token, and `~/.local` the keyring.
    private mutating func showInstallation(around folder: String) {
        guard ["bin", "sbin", "shims"].contains(Path.name(of: folder)) else { return }
        func beside(_ names: String...) -> [RealPath] {
            names.compactMap { try? RealPath($0, below: Path.folder(of: folder)) }
        }
        for real in beside("bin", "lib", "lib64", "libexec", "include", "versions") { show(real) }
        for real in beside("pyvenv.cfg", "version") {
            let isNew = !mounts.shows(real.path)
            if show(real), isNew { versionFiles.append(real.path) }
        }
    }

    /// These are hidden or replaced whole.
    private var unsurveyed: Set<String> {
        Set(Self.neverShown + places.sealed + places.folders + ["/sys", "/run", "/tmp", "/var/tmp"])
    }

    /// What the command line names stays as it says. Returns the survey of the writable folders.
    private mutating func hideSecrets(alsoIn readable: [String], but named: [String]) -> ProjectSurvey {
        let wide = readable.filter { folder in ([home ?? "/", "/tmp"] + Self.system).contains { $0.isWithin(folder) } }
        warnings += wide.map { "\($0) is too wide to search, so the command can read any .env file or key in it" }
        let searched = readable.filter { !wide.contains($0) }
        let survey = ProjectSurvey(of: writable, skipping: unsurveyed)
        let others = ProjectSurvey(of: searched, skipping: unsurveyed)
        controlsAtStart = Set(survey.controls.map { Bytes($0.utf8) })
        hiddenInProject = (survey.secret + survey.sockets + survey.unsearchable + others.secret)
            .compactMap { try? RealPath($0).path }
            .filter { !named.contains($0) && (writable + searched).contains(where: $0.isWithin) }
        for path in hiddenInProject { mounts.hide(path) }
        return survey
    }

    private mutating func protect(
        _ files: [String], and found: ProjectSurvey, but written: [String], variables: Variables
    ) throws {
        var survey = found
        // A repository above may take hooks or config from a writable folder.
        for folder in writable where !survey.workTrees.contains(folder) {
            if let above = Path.nearest(".git", from: folder),
                Path.exists(above + "/HEAD") || FileStatus(path: above)?.kind == .regular
            {
                survey.workTrees.append(Path.folder(of: above))
            }
        }
        let git = try GitControls(of: survey, home: home, variables: variables)
        if let file = git.unreadable.first(where: isWritable) {
            throw SandboxError.cannotGuard(file, cause: "it cannot be read, so git's hooks cannot be found")
        }
        let hidden = places.sealed + places.folders
        try mounts.apply(files.map { Guard($0) }, in: writable[0]) { _ in false }
        try mounts.apply(survey.guarded.map { Guard($0) } + git.guards, in: writable[0]) {
            written.contains($0) || hidden.contains(where: $0.isWithin)
        }
        for folder in git.redirectable where mounts.kind(over: folder + "/commondir") == .writable {
            do throws(SystemError) {
                let pin = try CommonFolderPin(in: folder)
                pins.append(pin)
                mounts.makeReadOnly(pin.path)
            } catch { try mounts.closeFolder(around: folder + "/commondir", after: error) }
        }
    }

    private mutating func hidePrivatePlaces() {
        // Only what exists can be covered, and an agent may start later.
        for folder in places.ownFolders where mounts.shows(folder) { try? Path.makeFolders(folder) }
        for path in (places.folders + places.sealed).sorted() { mounts.hide(path) }
        mounts.tidy(hidden: places.sealed)
    }
}
