import VaultLibc
import VaultText

extension File {
    private static let accessList = "system.posix_acl_access"
    /// The kernel's limit for one value, and for the list of names.
    private static let largestAttribute = 1 << 16

    /// Sets `mode`, and the ACL and other extended attributes of the file at `path`.
    func copyAttributes(from path: String, original: FileStatus, made: FileStatus, mode: mode_t) throws(SystemError) {
        let names = try Self.attributeNames(of: path)
        // These vouch for the old content.
        let leftBehind = [Self.accessList, "security.ima", "security.evm", "security.capability"]
        for name in names where !leftBehind.contains(name) {
            // Some are for root alone to read or set.
            guard let value = try? Self.attribute(name, of: path) else { continue }
            fsetxattr(descriptor, name, value, value.count, 0)
        }
        guard names.contains(Self.accessList) else {
            // The folder may have handed down an ACL, which the mode's group bits would bring to life.
            let isPlain = fremovexattr(descriptor, Self.accessList) == 0 || errno == ENODATA || errno == EOPNOTSUPP
            // Some file systems have no modes. The file was made 0600, so a failure here widens nothing.
            fchmod(descriptor, isPlain ? mode : mode & ~0o070)
            return
        }
        var list = AccessList(encoded: try Self.attribute(Self.accessList, of: path))
        if made.owner != original.owner { list.keepRights(ofFormerOwner: original.owner) }
        if made.group != original.group { list.keepRights(ofFormerGroup: original.group) }
        let encoded = list.encoded
        // This sets the mode too.
        try systemCall("keep the ACL of", path) { fsetxattr(descriptor, Self.accessList, encoded, encoded.count, 0) }
    }

    /// Nothing is left to do: mode 0600 masks every entry that a folder hands down.
    func dropInheritedAccess() throws(SystemError) {}

    private static func attributeNames(of path: String) throws(SystemError) -> [String] {
        // Most files have none, and some file systems cannot have any.
        let size = listxattr(path, nil, 0)
        if size == 0 || (size == -1 && (errno == EOPNOTSUPP || errno == ENOENT)) { return [] }
        var names = Bytes(repeating: 0, count: largestAttribute)
        let count = try systemCall("read the attributes of", path) { listxattr(path, &names, largestAttribute) }
        return names[..<count].split(separator: .nul).map { String(decoding: $0, as: UTF8.self) }
    }

    private static func attribute(_ name: String, of path: String) throws(SystemError) -> Bytes {
        var value = Bytes(repeating: 0, count: largestAttribute)
        let count = try systemCall("read the attributes of", path) { getxattr(path, name, &value, largestAttribute) }
        return Bytes(value[..<count])
    }
}
