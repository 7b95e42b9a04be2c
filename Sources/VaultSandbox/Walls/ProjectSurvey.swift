import VaultCore
import VaultSystem
import VaultText

/// The files in some folders that a command must not read, and those that it must not change.
struct ProjectSurvey {
    private static let largestKeyFile = 16 << 10

    private(set) var secret: [String] = []
    private(set) var sockets: [String] = []
    private(set) var unsearchable: [String] = []
    private(set) var guarded: [String] = []
    private(set) var gitFolders: [String] = []
    /// The folders that have a `.git`.
    var workTrees: [String] = []
    private let skipped: Set<String>
    private let findsSecrets: Bool

    /// What decides how git, direnv or `vault` behave outside, or may hide such a thing.
    var controls: [String] { guarded + gitFolders + unsearchable }

    init(of roots: [String], skipping skipped: Set<String>, findsSecrets: Bool = true) {
        self.skipped = skipped
        self.findsSecrets = findsSecrets
        for root in roots where FileStatus(path: root)?.kind == .folder {
            if Path.name(of: root) == ".git" { surveyGit(root) } else { survey(root, isTop: true) }
        }
    }

    private mutating func survey(_ folder: String, isTop: Bool = false) {
        let found = entries(of: folder)
        // A bare repository can have any name.
        if found.contains(where: { $0.name == "HEAD" }),
            found.contains(where: { $0.name == "objects" || $0.name == "commondir" })
        {
            gitFolders.append(folder)
        }
        for (name, path, status) in found where !skipped.contains(path) {
            if name == ".git" {
                let known = gitFolders.count + unsearchable.count
                if status.kind == .folder { surveyGit(path) } else { guarded.append(path) }
                if status.kind != .folder || gitFolders.count + unsearchable.count > known { workTrees.append(folder) }
            } else if ["vault.yaml", ".envrc", ".husky"].contains(name)
                || (name.hasSuffix(".vault") && status.kind != .folder)
            {
                guarded.append(path)
            } else if status.kind == .folder {
                // It is by far the largest, and holds only what a registry gave out.
                if name != "node_modules" { survey(path) }
            } else if status.kind == .socket || status.kind == .pipe {
                sockets.append(path)
            } else if !findsSecrets {
                continue
            } else if Self.isEnvFile(name) {
                // A virtual environment is often called .env.
                if FileStatus(path: path)?.kind != .folder { secret.append(path) }
            } else if Self.mayBeKey(name, status, isTop: isTop), Self.holdsKey(path) {
                secret.append(path)
            }
        }
    }

    /// Also finds the folders of submodules and linked work trees. It goes by the files that it guards, since a command
    /// could have taken any other away.
    private mutating func surveyGit(_ folder: String) {
        let found = entries(of: folder)
        let isRepository = found.contains { ["config", "commondir", "HEAD"].contains($0.name) }
        if isRepository { gitFolders.append(folder) }
        for (name, path, status) in found {
            if isRepository, ["config", "hooks", "commondir"].contains(name) {
                continue  // `GitControls` guards these.
            } else if isRepository, name == "config.worktree" || name == "gitdir" {
                guarded.append(path)
            } else if status.kind == .socket {
                sockets.append(path)
            } else if status.kind == .folder, !isRepository || !["objects", "refs", "logs", "lfs"].contains(name) {
                surveyGit(path)
            }
        }
    }

    /// A folder that cannot be searched is hidden whole, since its owner could open it up from inside.
    private mutating func entries(of folder: String) -> [(name: String, path: String, status: FileStatus)] {
        var found: [(name: String, path: String, status: FileStatus)] = []
        do throws(SystemError) {
            for case let name? in try RawPath(folder.utf8).names().map({ String(ifUTF8: $0) }) {
                let path = Path.join(folder, name)
                if let status = FileStatus(path: path, followingLinks: false) {
                    found.append((name, path, status))
                } else {
                    do { _ = try RawPath(path.utf8).status(followingLinks: false) } catch {
                        if !error.isMissing { throw error }
                    }
                }
            }
        } catch {
            if !error.isMissing { unsearchable.append(folder) }
            return []
        }
        return found
    }

    /// In any case, and with what editors and people add to the name of a copy.
    private static func isEnvFile(_ given: String) -> Bool {
        let bytes = given.utf8.map(\.asciiLowercased)
        guard let mark = bytes.firstRange(of: ".env".utf8) ?? bytes.firstRange(of: ".dev.vars".utf8) else {
            return false
        }
        func words(_ part: ArraySlice<UInt8>) -> [String] {
            part.split { !$0.isASCIIAlphanumeric }.map { String(decoding: $0, as: UTF8.self) }
        }
        let (before, after) = (words(bytes[..<mark.lowerBound]), words(bytes[mark.upperBound...]))
        guard !(before + after).contains(where: { ["example", "sample", "template", "dist"].contains($0) }) else {
            return false
        }
        // `app.env.ts` is code.
        let copies = ["bak", "backup", "old", "orig", "copy", "save", "swp", "swo", "tmp", "local"]
        return before.isEmpty || after.allSatisfy { copies.contains($0) || Int($0) != nil }
    }

    /// Opening every file would take too long in a large project.
    private static func mayBeKey(_ name: String, _ status: FileStatus, isTop: Bool) -> Bool {
        guard status.kind == .regular, (1...largestKeyFile).contains(status.size) else { return false }
        return isTop || status.permissions & 0o077 == 0 || name.hasSuffix(".pem") || name.hasPrefix("id_")
            || name.utf8.map(\.asciiLowercased).firstRange(of: "key".utf8) != nil
    }

    /// Whether it starts, after any comments, as a key of ours, of age or of SSH and TLS does.
    private static func holdsKey(_ path: String) -> Bool {
        guard let text = try? File.reading(path).read(atMost: 1024) else { return false }
        let lines = text.drop { !$0.isASCII }.split(separator: .lineFeed).lazy
            .map { String(decoding: $0, as: UTF8.self).trimmed }
        guard let first = lines.first(where: { !$0.isEmpty && !$0.hasPrefix("#") }) else { return false }
        return (KeyText.secretPrefixes + ["vault-key-keeper", "AGE-SECRET-KEY-"]).contains(where: first.hasPrefix)
            || (first.hasPrefix("-----BEGIN ") && first.hasSuffix("PRIVATE KEY-----"))
    }
}
