extension Field {
    /// The field that says where a sandbox's broker may send the entry's value. It is no secret, and gives no variable.
    package static var serviceName: String { "sandbox.service" }
}
