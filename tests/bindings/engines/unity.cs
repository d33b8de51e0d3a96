// As much of Unity's names as docs/engines/unity.md uses, so that the page can be compiled.
namespace UnityEngine
{
    public struct Vector3 { public float x, y, z; }
    public struct Quaternion { public float x, y, z, w; }
    public enum SimulationMode { Script }

    public class Object
    {
        public static T Instantiate<T>(T original) where T : Object => original;
        public static void Destroy(Object gone) { }
    }

    public class GameObject : Object { }

    public class Component : Object
    {
        public GameObject gameObject { get; }
        public Transform transform { get; }
    }

    public class MonoBehaviour : Component { }

    public class Transform : Component
    {
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public class Rigidbody : Component
    {
        public bool isKinematic { get; set; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }
        public Vector3 linearVelocity { get; set; }
    }

    public static class Physics
    {
        public static SimulationMode simulationMode { get; set; }
        public static void Simulate(float step) { }
    }
}
