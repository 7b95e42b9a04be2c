import VaultEnvironment
import VaultSystem
import VaultText

/// Feeds files to a `LeakFinder` a chunk at a time, and passes findings on as they come, so that neither costs memory.
package struct FileScan {
    package enum Event {
        case found([Leak], in: String)
        case unreadable(SystemError)
        case finishedFile
    }

    package struct Leak: Sendable {
        package let line: Int
        package let secret: SoughtSecrets.Secret
    }

    private var finder: LeakFinder
    private var chunk = Bytes(repeating: 0, count: 128 << 10)
    private let secrets: [SoughtSecrets.Secret]
    private let variables: Variables
    private let report: (Event) throws -> Void

    package init(for sought: consuming SoughtSecrets, variables: Variables, report: @escaping (Event) throws -> Void) {
        finder = LeakFinder(Matcher(sought.patterns))
        secrets = sought.secrets
        self.variables = variables
        self.report = report
    }

    /// What the user names is read even if it is a link, a pipe or ignored by git.
    package mutating func read(argument path: RawPath) throws {
        guard path.text != "-" else { return try read(.standardInput, as: "-") }
        guard try path.status(followingLinks: true).kind == .folder else { return try read(path.open(), as: path.text) }
        let isIgnored = !isRepository(path) && listing(["check-ignore", "-q", "."], in: path) != nil
        var pending = try Array(children(of: path, askingGit: !isIgnored).reversed())
        while let next = pending.popLast() {
            do {
                switch try next.status(followingLinks: false).kind {
                case .regular: try read(next.open(), as: next.text)
                case .folder: pending += try children(of: next, askingGit: isRepository(next)).reversed()
                default: break
                }
            } catch let error as SystemError where error.subject != File.standardOutput.name {
                // git still lists a file that was deleted.
                if !error.isMissing { try report(.unreadable(error)) }
            }
        }
    }

    /// Reads the index and not the work tree, which may have changed since `git add`.
    package mutating func readStaged(paths: [String]) throws {
        let blobs = try stagedBlobs(paths: paths)
        let objects = try GitObjects(blobs.map { String(decoding: $0.id, as: UTF8.self) }, variables: variables)
        for blob in blobs {
            let size = try objects.nextSize()
            if let size { try read(objects.output, as: blob.path, size: size) }
            guard size != nil, try objects.finishObject() else { throw GitError.cannotReadStaged(path: blob.path) }
        }
    }

    private func stagedBlobs(paths: [String]) throws -> [(id: Bytes, path: String)] {
        let diff = [
            "diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-relative", "--diff-filter=AMT",
        ]
        let result = try ChildProcess.run(
            Git.command + diff + ["--"] + paths, variables: variables, outputLimit: 1 << 30)
        guard result.succeeded else {
            throw GitError.cannotListStaged
        }
        // Each change is ":MODE MODE ID ID STATUS" and a path. Mode 160000 is a submodule, which has no blob.
        let items = result.output.split(separator: .nul)
        return stride(from: 1, to: items.count, by: 2).compactMap { index in
            let columns = items[index - 1].split(separator: .space)
            guard columns.count == 5, !columns[1].elementsEqual("160000".utf8) else { return nil }
            return (Bytes(columns[3]), RawPath(items[index]).text)
        }
    }

    /// Without `size`, reads to the end.
    private mutating func read(_ file: File, as path: String, size: Int? = nil) throws {
        // After a failure too, or the next file would go on from this one's line.
        defer { _ = finder.finish() }
        var left = size ?? .max
        while left > 0 {
            let count = try chunk.withUnsafeMutableBytes { try file.read(into: .init(rebasing: $0.prefix(left))) }
            guard count > 0 else { break }
            chunk[..<count].withUnsafeBytes { finder.read($0) }
            left -= count
            try pass(finder.takeLeaks(), in: path)
        }
        try pass(finder.finish(), in: path)
        try report(.finishedFile)
    }

    private func pass(_ leaks: [LeakFinder.Leak], in path: String) throws {
        guard !leaks.isEmpty else { return }
        try report(.found(leaks.map { Leak(line: $0.line, secret: secrets[$0.secret]) }, in: path))
    }

    private func isRepository(_ folder: RawPath) -> Bool { Path.exists(folder.appending(".git".utf8).text) }

    /// Every file below the folder that git does not ignore, or else the folder's own entries.
    private func children(of folder: RawPath, askingGit: Bool) throws(SystemError) -> [RawPath] {
        let command = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        guard askingGit, let listed = listing(command, in: folder) else {
            return try folder.names().filter { !$0.elementsEqual(".git".utf8) }.map(folder.appending)
        }
        // A file in conflict is listed once for each side.
        return Set(listed.split(separator: .nul)).sorted { $0.lexicographicallyPrecedes($1) }.map(folder.appending)
    }

    /// Nil where git fails, as it does outside a repository.
    private func listing(_ command: [String], in folder: RawPath) -> Bytes? {
        let result = try? ChildProcess.run(
            Git.command + command, variables: variables.withoutGitLocation, folder: folder.text, outputLimit: 1 << 30)
        return result?.succeeded == true ? result?.output : nil
    }
}
