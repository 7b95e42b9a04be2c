import VaultSystem
import VaultText

/// Every path from which git would take config or a hook for some repositories, whether or not it exists.
struct GitControls {
    private static let largestFile = 4 << 20

    private(set) var guards: [Guard] = []
    /// The git folders in which a new `commondir` would send git to another folder's config and hooks.
    private(set) var redirectable: [String] = []
    /// Files that may name more, and could not be read.
    private(set) var unreadable: [String] = []
    private let home: String
    private var usersHooks: [String] = []
    private var seen: Set<Bytes> = []

    init(of survey: ProjectSurvey, home: String?, variables: Variables) throws {
        self.home = home ?? "/"
        guard !survey.gitFolders.isEmpty || !survey.workTrees.isEmpty else { return }
        let users: [String?] = [
            "/etc/gitconfig", variables["GIT_CONFIG_SYSTEM"], variables["GIT_CONFIG_GLOBAL"], self.home + "/.gitconfig",
            (variables["XDG_CONFIG_HOME"] ?? self.home + "/.config") + "/git/config",
        ]
        for case let path? in users where Path.exists(path) {
            let found = try settings(of: path)
            usersHooks += hookFolders(in: found)
        }
        for tree in survey.workTrees {
            let entry = Path.join(tree, ".git")
            let named = text(of: entry).flatMap { Self.path(in: $0.dropFirst("gitdir: ".count), from: tree) }
            try add(gitFolder: named ?? entry, runningHooksIn: tree)
        }
        for folder in survey.gitFolders where !seen.contains(Bytes(folder.utf8)) {
            try add(gitFolder: folder, runningHooksIn: folder)
        }
    }

    private mutating func add(gitFolder given: String, runningHooksIn base: String) throws {
        guards.append(Guard(given, ifMissing: .makeFolder, isReadOnly: false))
        guard let folder = try? RealPath(given).path else { return }
        seen.insert(Bytes(folder.utf8))
        var common = folder
        if let named = text(of: folder + "/commondir"), named != CommonFolderPin.content {
            guards.append(Guard(folder + "/commondir"))
            common = Self.path(in: named[...], from: folder) ?? folder
        } else {
            guards.append(Guard(folder + "/commondir", isReadOnly: false))
            redirectable.append(folder)
        }
        var all = try settings(of: common + "/config")
        // git overlooks this setting while the folder has a `commondir`, and would then work on the wrong files.
        if common == folder, base != folder, let tree = all.last(where: { $0.key == "core.worktree" }),
            try RealPath(Self.absolute(tree.value, from: folder)).path != base, Path.name(of: folder) == ".git"
        {
            throw SandboxError.cannotGuard(folder, cause: "core.worktree names another folder")
        }
        if all.contains(where: { $0.key == "extensions.worktreeconfig" }) {
            all += try settings(of: folder + "/config.worktree")
        }
        let configured = (usersHooks + hookFolders(in: all)).map { Self.absolute($0, from: base) }
        for hooks in [common + "/hooks"] + configured { add(hooks: hooks) }
    }

    private mutating func add(hooks folder: String) {
        guards.append(Guard(folder, ifMissing: .makeFolder))
        for name in (try? RawPath(folder.utf8).names()) ?? [] {
            // No hook's name has a dot, as the samples' do.
            guard !name.contains(UInt8(ascii: ".")) else { continue }
            let path = Path.join(folder, String(decoding: name, as: UTF8.self))
            if RealPath.target(ofLink: path) != nil { guards.append(Guard(path, ifMissing: .makeFile)) }
        }
    }

    /// With those of every file that it may include, on any condition.
    private mutating func settings(of first: String) throws -> [(key: String, value: String)] {
        var all: [(key: String, value: String)] = []
        var (waiting, read) = ([first], Set<Bytes>())
        while let path = waiting.popLast() {
            guards.append(Guard(path, ifMissing: .makeFile))
            // What a file includes lies beside the name that it was reached by.
            guard let folder = try? RealPath(Path.folder(of: path)).path,
                read.insert(Bytes(Path.join(folder, Path.name(of: path)).utf8)).inserted
            else { continue }
            for (key, bytes) in GitConfig(text(of: path) ?? []).settings where !bytes.isEmpty {
                switch key {
                case "include.path", "includeif.path":
                    waiting.append(Self.absolute(try expanded(bytes, in: path), from: Path.folder(of: path)))
                case "core.hookspath", "core.worktree": all.append((key, try expanded(bytes, in: path)))
                case "extensions.worktreeconfig": all.append((key, ""))
                default: break
                }
            }
        }
        return all
    }

    private func hookFolders(in settings: [(key: String, value: String)]) -> [String] {
        settings.filter { $0.key == "core.hookspath" }.map(\.value)
    }

    private func expanded(_ value: Bytes, in file: String) throws(SandboxError) -> String {
        if let path = String(ifUTF8: value) {
            if path == "~" || path.hasPrefix("~/") { return home + path.dropFirst() }
            if !path.hasPrefix("~"), !path.hasPrefix("%(prefix)") { return path }
        }
        throw .cannotGuard(file, cause: "a path in it starts with ~USER or %(prefix), or is not UTF-8")
    }

    private mutating func text(of path: String) -> Bytes? {
        do throws(SystemError) {
            // Opening a pipe would wait for ever.
            guard try RawPath(path.utf8).status(followingLinks: true).kind == .regular else { return nil }
            return try File.reading(path).readAll(limit: Self.largestFile)
        } catch {
            if !error.isMissing { unreadable.append(path) }
            return nil
        }
    }

    private static func path(in text: ArraySlice<UInt8>, from folder: String) -> String? {
        let line = text.prefix { $0 != .lineFeed && $0 != .carriageReturn }
        return line.isEmpty ? nil : absolute(String(decoding: line, as: UTF8.self), from: folder)
    }

    private static func absolute(_ path: String, from folder: String) -> String {
        Path.isAbsolute(path) ? path : Path.join(folder, path)
    }
}
