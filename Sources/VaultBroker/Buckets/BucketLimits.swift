import VaultRemote
import VaultText

/// What a command may do with a credential set: one bucket, a scope, and the keys under some prefixes.
package struct BucketLimits: Sendable {
    let bucket: String
    let scope: Grant.Permission
    /// With none, the whole bucket.
    let prefixes: [String]

    func check(_ request: S3Request, headers: [HTTPField]) throws(Refusal) {
        try check(bucket: request.bucket)
        let writes = request.method != .get && request.method != .head
        var administers = request.operation == .administration
        for header in headers {
            let treatment = S3Header(header)
            guard treatment != .refused else { throw .forbidden("the header \(header.name) could reach other objects") }
            if treatment == .administration { administers = true }
        }
        try requireScope(writes: writes, administers: administers)
        // rclone asks whether `builds` is an object before it takes it for the folder `builds/`.
        if request.method == .head, prefixes.contains(request.key + "/"), (try? check(key: request.key)) == nil {
            throw Refusal(404, "this is the folder of --path")
        }
        guard request.key.isEmpty else { return try check(key: request.key) }
        if request.operation == .listing {
            try check(prefix: request["prefix"] ?? "", isWhole: false)
        } else if request.operation == .administration, !prefixes.isEmpty {
            throw .forbidden("this concerns the whole bucket, so it is allowed only without --path")
        }
    }

    func check(bucket wanted: String) throws(Refusal) {
        guard wanted.hasSameBytes(as: bucket) else {
            throw .forbidden("this set reaches only the bucket '\(bucket)'; select a set for the other, as PREFIX_=SET")
        }
    }

    func check(key: String) throws(Refusal) {
        // A store that tidies the path would take such a key for the bucket itself.
        guard key.utf8.contains(where: { $0 > .space && $0 != .slash && $0 != UInt8(ascii: "\\") }) else {
            throw .forbidden("the key is blank")
        }
        try check(prefix: key, isWhole: true)
    }

    private func check(prefix: String, isWhole: Bool) throws(Refusal) {
        // A listing for names that start with a dot ends in one.
        let isDotPrefix = !isWhole && ("/" + prefix).hasSuffix("/.")
        guard !URLPath.mayClimb(isDotPrefix ? prefix + "x" : prefix) else {
            throw .forbidden("the key has a part that may stand for . or ..")
        }
        guard !prefixes.isEmpty, !prefixes.contains(where: { prefix.utf8.starts(with: $0.utf8) }) else { return }
        let allowed = prefixes.map(ShellQuoting.word).joined(separator: ", ")
        let cure = prefix.isEmpty ? "list one of those, or leave out --path" : "add --path " + Self.shown(prefix)
        throw .forbidden("only keys under \(allowed) are allowed; \(cure)")
    }

    private func requireScope(writes: Bool, administers: Bool) throws(Refusal) {
        let mayWrite = scope == .objectReadWrite || scope == .adminReadWrite
        let mayAdminister = scope == .adminReadOnly || scope == .adminReadWrite
        guard writes && !mayWrite || administers && !mayAdminister else { return }
        let needed =
            (administers || mayAdminister ? "admin" : "object") + (writes || mayWrite ? "-read-write" : "-read-only")
        throw .forbidden("the scope is \(scope.rawValue), and this needs --scope \(needed)")
    }

    /// The key's folder. The command chose it, and it is shown on a terminal.
    private static func shown(_ key: String) -> String {
        guard !key.unicodeScalars.contains(where: \.isUnsafeToShow), key.utf8.count <= 200 else { return "PREFIX" }
        if let end = key.lastIndex(of: "/") { return ShellQuoting.word(String(key[...end])) }
        return "\(ShellQuoting.word(key + "/")) for that folder, or without the slash for every key that starts so"
    }
}
